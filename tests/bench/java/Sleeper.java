import java.io.IOException;

/** Stays alive until its input ends. */
public final class Sleeper {
  public static void main(String[] args) throws IOException {
    System.out.println("asleep");
    System.in.readAllBytes();
  }
}
