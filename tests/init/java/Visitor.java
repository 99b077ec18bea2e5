import zygote.os.Process;

/** Prints its uid, by way of a native, and its arguments. Exits with -Dstatus. */
public final class Visitor {
  private Visitor() {}

  public static void main(String[] arguments) {
    System.out.println(Process.myUid() + " " + String.join(",", arguments));
    System.exit(Integer.getInteger("status", 0));
  }
}
