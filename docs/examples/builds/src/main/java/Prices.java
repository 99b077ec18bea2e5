public final class Prices {
  private Prices() {}

  static int withTax(int cents) {
    return cents * 120 / 100;
  }

  public static void main(String[] arguments) {
    System.out.println(withTax(Integer.parseInt(arguments[0])));
  }
}
