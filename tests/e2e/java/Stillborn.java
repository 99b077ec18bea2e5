/** Fails before main, which the launcher reports itself, whatever handler is set. */
public final class Stillborn {
  static {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("handled"));
    Integer.parseInt("no number");
  }

  private Stillborn() {}

  public static void main(String[] arguments) {}
}
