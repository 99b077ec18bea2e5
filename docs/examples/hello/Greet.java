/** The program that the README and the guides run. */
public final class Greet {
  private Greet() {}

  public static void main(String[] arguments) {
    System.out.println("hello, " + String.join(" and ", arguments));
  }
}
