/** Never ends, like a submission with a bug or a service without one. */
public final class Spin {
  private Spin() {}

  public static void main(String[] arguments) throws InterruptedException {
    while (true) {
      Thread.sleep(1000);
    }
  }
}
