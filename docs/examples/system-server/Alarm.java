package board;

import java.io.IOException;
import zygote.os.SystemProperties;

/** Turns the alarm on while the sensor's reading is above the limit in its argument. */
public final class Alarm {
  private Alarm() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    double limit = Double.parseDouble(arguments[0]);
    while (true) {
      double load = Double.parseDouble(SystemProperties.get("board.load", "0"));
      SystemProperties.set("board.alarm", load > limit ? "on" : "off");
      Thread.sleep(1000);
    }
  }
}
