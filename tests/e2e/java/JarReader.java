import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Checks every entry of a jar that was opened when this class was initialized. */
public final class JarReader {
  private static final ZipFile JAR = open();

  private JarReader() {}

  private static ZipFile open() {
    try {
      return new ZipFile(System.getProperty("java.class.path"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) throws IOException {
    System.out.println("ready");
    System.in.read();
    int wrong = 0;
    for (int pass = 0; pass < 100; pass++) {
      for (ZipEntry entry : Collections.list(JAR.entries())) {
        CRC32 checksum = new CRC32();
        try (InputStream bytes = JAR.getInputStream(entry)) {
          checksum.update(bytes.readAllBytes());
        }
        wrong += checksum.getValue() == entry.getCrc() ? 0 : 1;
      }
    }
    System.out.println(wrong + " wrong");
  }
}
