import java.io.IOException;
import java.nio.file.Path;
import jdk.crac.Core;

/** Prints what it has from its caller, before its checkpoint and after it. */
public final class Surroundings {
  private static String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int letter = System.in.read(); letter >= 0 && letter != '\n'; letter = System.in.read()) {
      line.append((char) letter);
    }
    return line.toString();
  }

  private static void show() throws IOException {
    System.out.println(
        String.join(" ", String.valueOf(ProcessHandle.current().pid()), Path.of("").toAbsolutePath().toString(),
            System.getenv("GREETING"), System.getProperty("kept"), System.getProperty("changed"), readLine()));
  }

  public static void main(String[] args) throws Exception {
    show();
    Core.checkpointRestore();
    show();
    System.exit(3);
  }
}
