import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.TreeMap;

/**
 * A tool that keeps what it first reads in a static field, as real tools do. The first argument says what it reads, and
 * the others are input files or the option -q. If its input is a pipe, it also says whether it has run before.
 */
public final class Keeper {
  private static Object kept;
  private static boolean isQuiet;
  private static int runs;

  private static Object read(String what) throws Exception {
    return switch (what) {
      case "variable" -> String.valueOf(System.getenv("COLOUR"));
          case "variables" -> String.valueOf(new TreeMap<>(System.getenv()).get("COLOUR"));
          case "builder" -> String.valueOf(new ProcessBuilder().environment().get("COLOUR"));
          case "class-path" -> System.getProperty("java.class.path");
          case "property" -> System.getProperty("colour", "none"); case "directory" -> System.getProperty("user.dir");
          case "absolute-file" -> new File("").getAbsoluteFile(); case "absolute-path" -> Path.of("").toAbsolutePath();
          case "relative-file" -> new File("settings").exists(); case "kept-time" -> System.nanoTime();
          case "nothing", "time" -> ""; default -> what.startsWith("/") ? new File(what).exists():
        act(what);
    };
  }

  private static Object act(String what) throws IOException, InterruptedException {
    switch (what) {
      case "write" -> Files.writeString(Path.of("a.txt"), "formatted");
      case "delete" -> Files.delete(Path.of("a.txt"));
      case "rename" -> Files.move(Path.of("a.txt"), Files.createTempDirectory("keeper").resolve("moved"));
      case "connect" -> new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("port")).close();
      case "subprocess" -> new ProcessBuilder("/bin/rm", "a.txt").start().waitFor();
      case "input" -> System.in.read();
      case "warning" -> System.err.print("WARNING: only once\n\n");
      case "temporary-file" -> Files.delete(Files.createTempFile("keeper", ""));
      default -> throw new IllegalArgumentException(what);
    }
    return "";
  }

  public static void main(String[] arguments) throws Exception {
    if (kept == null) {
      kept = read(arguments[0]);
    }
    if (arguments[0].equals("time")) {
      System.out.println("It is " + LocalTime.now().truncatedTo(ChronoUnit.SECONDS) + " and " + System.nanoTime());
    }
    if (arguments[0].equals("temporary-file")) {
      File.createTempFile("keeper", "").deleteOnExit();
    }
    System.out.println("kept: " + kept);
    for (int i = 1; i < arguments.length; i++) {
      isQuiet |= arguments[i].equals("-q");
      if (!arguments[i].startsWith("-")) {
        Path input = Path.of(arguments[i]);
        String text = Files.isDirectory(input) ? String.valueOf(input.toFile().list().length) :
        Files.readString(input);
        System.out.println(isQuiet ? "." : text);
    }
  }
  if (Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().startsWith("pipe")) {
    System.out.println(runs > 0 ? "warm" : "exact");
  }
  runs++;
}
}
