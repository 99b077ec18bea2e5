/** A sample for javac's warm-up: the smallest kind of program. */
public class Greeting {
  public static void main(String[] arguments) {
    String name = arguments.length > 0 ? arguments[0] : "world";
    for (int i = 1; i <= 3; i++) {
      System.out.println("hello " + name + ", " + i * 1.5 + '!');
    }
  }
}
