import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Prints its pid, and then obeys and echoes each line of its input: "litter" or "collect". */
public final class Hoarder {
  static byte[] latest;

  public static void main(String[] args) throws IOException {
    System.out.println(ProcessHandle.current().pid());
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; System.out.println(line)) {
      if (line.equals("collect")) {
        System.gc();
      }
      for (int i = 0; line.equals("litter") && i < 60_000; i++) {
        latest = new byte[1000];
      }
    }
  }
}
