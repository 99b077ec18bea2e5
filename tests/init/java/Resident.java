import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import zygote.os.LocalSocket;
import zygote.os.Log;
import zygote.os.Os;

/**
 * Writes its pid to the file that its argument names, and stays. Its shutdown hook logs, and writes FILE.bye. If init
 * gave it the socket "greeter", it sends each client $GREETING.
 */
public final class Resident {
  private Resident() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> sayGoodbye(arguments[0])));
    write(arguments[0], Long.toString(ProcessHandle.current().pid()));
    if (System.getenv("ANDROID_SOCKET_greeter") == null) Thread.currentThread().join();
    try (LocalSocket listener = LocalSocket.fromInit("greeter")) {
      while (true) {
        try (LocalSocket client = listener.accept(Os.FOREVER).orElseThrow()) {
          client.send(System.getenv("GREETING").getBytes(StandardCharsets.UTF_8));
        }
      }
    }
  }

  private static void sayGoodbye(String file) {
    Log.i("resident", "bye");
    write(file + ".bye", "bye");
  }

  private static void write(String file, String text) {
    try {
      Files.writeString(Path.of(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
