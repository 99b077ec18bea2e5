import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A service that answers each line of its input with one line. With the argument "warm", it only warms up. */
public final class Probe {
  private static int warmUps;

  private Probe() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length > 0 && arguments[0].equals("warm")) {
      warmUps++;
      return;
    }
    String boot = UUID.randomUUID().toString();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(switch (line) {
        case "origin" -> origin();
        case "boot" -> boot;
        case "pid" -> Long.toString(ProcessHandle.current().pid());
        case "children" -> Long.toString(ProcessHandle.current().children().count());
        case "arguments" -> String.join(",", arguments);
        case "count signals" -> Signals.count();
        case "signals" -> Integer.toString(Signals.COUNT.get());
        case "signal in checkpoint" -> Signals.raiseDuringCheckpoint();
        case "linger" -> Signals.lingerInShutdown();
        case "heap" -> Long.toString((Runtime.getRuntime().maxMemory() + (8 << 20)) >> 24 << 4);
        case "warm-ups" -> Integer.toString(warmUps);
        case "variables" -> String.join(",", System.getenv().keySet().stream().sorted().toList());
        default -> String.valueOf(System.getProperty(line));
      });
    }
  }

  private static String origin() throws IOException {
    String maps = Files.readString(Path.of("/proc/self/maps"));
    if (maps.contains("/checkpoint.image")) return "checkpoint";
    if (maps.contains(".image")) return "image";
    return maps.contains("/zygote-template") ? "template" :
          "java";
  }
    }
