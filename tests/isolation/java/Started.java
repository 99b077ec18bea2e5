import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The class of a child zygote. Its first run keeps an argument, and later runs write that to the file that they name.
 */
public final class Started {
  private static String kept;

  public static void main(String[] args) throws IOException {
    if (kept == null) {
      kept = args[0];
    } else {
      Files.writeString(Path.of(args[0]), kept + " " + Files.getOwner(Path.of("/proc/self")) + "\n");
    }
  }
}
