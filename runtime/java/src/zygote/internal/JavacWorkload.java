package zygote.internal;

final class JavacWorkload {
  static void run() throws Exception {}
}
