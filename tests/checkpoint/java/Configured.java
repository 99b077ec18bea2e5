import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.crac.Core;

/** Reads its settings before its checkpoint, and keeps a count of its runs. */
public final class Configured {
  private static void countRun() throws Exception {
    Path count = Path.of("state/count");
    int runs = Integer.parseInt(Files.readString(count)) + new File("state").list().length;
    Files.writeString(count, String.valueOf(runs));
    Files.writeString(Path.of("state/run" + runs), "");
  }

  public static void main(String[] args) throws Exception {
    String settings = Files.readString(Path.of(new File("etc/overrides").exists() ? "etc/overrides" : "etc/settings"));
    new File("plugins").list();
    new File("etc/flag").exists();
    countRun();
    Core.checkpointRestore();
    countRun();
    System.out.println(settings);
  }
}
