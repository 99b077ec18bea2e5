package board;

import java.io.IOException;
import zygote.os.SystemProperties;

/** Forked first. It tells init that the boot is complete, and the zygote does not outlive it. */
public final class SystemServer {
  private SystemServer() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    SystemProperties.set("sys.boot_completed", "1");
    Thread.currentThread().join();
  }
}
