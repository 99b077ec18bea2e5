/** What all the services do with a request. */
final class Requests {
  private Requests() {}

  /** Returns N for the path /N. The path /gc runs a full collection, and then counts as /0. */
  static int numberOf(String path) {
    if (path.equals("/gc")) {
      System.gc();
      return 0;
    }
    return Integer.parseInt(path.substring(1));
  }

  static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("expected " + expected + ", but got " + actual);
    }
  }
}
