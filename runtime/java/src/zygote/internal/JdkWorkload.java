package zygote.internal;

final class JdkWorkload {
  static void run(int rounds) throws Exception {}
}
