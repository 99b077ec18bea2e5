package board;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import zygote.os.SystemProperties;

/** Publishes the machine's load every second. */
public final class Sensor {
  private Sensor() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    while (true) {
      SystemProperties.set("board.load", Files.readString(Path.of("/proc/loadavg")).split(" ")[0]);
      Thread.sleep(1000);
    }
  }
}
