import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import jdk.crac.Core;

/** Prints what it has from its caller, before its checkpoint and after it. */
public final class Surroundings {
  private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

  private static void show() throws IOException {
    System.out.println(
        String.join(" ", String.valueOf(ProcessHandle.current().pid()), Path.of("").toAbsolutePath().toString(),
            System.getenv("GREETING"), System.getProperty("kept"), System.getProperty("changed"), INPUT.readLine()));
  }

  public static void main(String[] args) throws Exception {
    show();
    Core.checkpointRestore();
    show();
    System.exit(3);
  }
}
