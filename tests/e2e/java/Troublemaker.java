/** Its initializer leaves the template in the state that the property "trouble" names. */
public final class Troublemaker {
  static {
    try {
      Troubles.cause(System.getProperty("trouble"));
    } catch (Exception e) {
      throw new IllegalStateException("no luck", e);
    }
  }

  private Troublemaker() {}

  public static void main(String[] arguments) throws Exception {
    System.out.println(Troubles.pool.submit(() -> Thread.currentThread().getName()).get());
  }
}
