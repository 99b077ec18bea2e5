import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the files that its arguments name. */
public final class Show {
  public static void main(String[] args) throws IOException {
    for (String name : args) {
      System.out.print(Files.readString(Path.of(name)));
    }
  }
}
