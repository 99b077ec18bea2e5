package board;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import zygote.os.LocalSocket;
import zygote.os.Os;
import zygote.os.SystemProperties;

/** Tells each client the reading and the alarm, on the socket that init made or else on one at the given path. */
public final class Status {
  private Status() {}

  public static void main(String[] arguments) throws IOException {
    try (LocalSocket listener = arguments.length == 0 ? LocalSocket.fromInit("status")
                                                      : LocalSocket.listen(arguments[0], LocalSocket.Type.STREAM)) {
      SystemProperties.set("board.status", "listening");
      while (true) {
        try (LocalSocket client = listener.accept(Os.FOREVER).orElseThrow()) {
          String line = "load " + SystemProperties.get("board.load") + ", alarm " + SystemProperties.get("board.alarm");
          client.send((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
          System.err.println("status: " + e.getMessage());
        }
      }
    }
  }
}
