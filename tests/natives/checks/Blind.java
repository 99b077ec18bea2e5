package checks;

/** Tells whether the platform is in reach, without linking to it. */
public final class Blind {
  private Blind() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    try {
      Object pid = Class.forName("zygote.os.Process").getMethod("myPid").invoke(null);
      System.out.print(pid.equals((int) ProcessHandle.current().pid()) ? "present" : "wrong");
    } catch (ClassNotFoundException e) {
      System.out.print("absent");
    }
  }
}
