package zygote.internal;

import java.io.File;
import java.nio.charset.Charset;

/** What the runtime's Java half needs from its native half. */
final class Host {
  private Host() {}

  /** Makes the template stale when this file changes. Call it before reading the file. */
  static void watch(File file) {
    watchFile(file.getPath().getBytes(Charset.forName(System.getProperty("sun.jnu.encoding"))));
  }

  private static native void watchFile(byte[] path);

  /** Writes a line to the daemon's log. */
  static native void log(String message);

  static native byte[] entropy(int size);

  /** Runs the static initializer of an initialized class once more. */
  static native void reinitialize(Class<?> type);

  static native Object[] instancesOf(Class<?> type);

  /**
   * Takes over natives of the JDK. HotSpot prints a warning for that unless a class of the same loader is on top of the
   * Java stack, which is why Java asks for it.
   */
  static native void interceptExit(Class<?> shutdown);

  static native void interceptUptime(Class<?> management);

  static native void afterShutdownHooks();
}
