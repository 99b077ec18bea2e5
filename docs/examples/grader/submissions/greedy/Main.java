public class Main {
  public static void main(String[] args) {
    System.out.println(new long[1_000_000_000].length);
  }
}
