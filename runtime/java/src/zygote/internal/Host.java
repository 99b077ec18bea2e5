package zygote.internal;

import java.io.File;
import java.nio.charset.Charset;

/** The native methods that the template's Java code calls. They are defined in runtime/template/host_natives.cpp. */
final class Host {
  private static final Charset PATH_CHARSET = Charset.forName(System.getProperty("sun.jnu.encoding"));

  private Host() {}

  /** Makes the template stale when this file changes. Call it before reading the file. */
  static void watch(File file) {
    watchFile(pathBytes(file));
  }

  static byte[] pathBytes(File file) {
    return file.getPath().getBytes(PATH_CHARSET);
  }

  private static native void watchFile(byte[] path);

  /**
   * Returns whether a watched file has changed since the template read it. A file that is missing, or that this process
   * may not read, counts as unchanged.
   */
  static native boolean hasChanged(byte[] path);

  /** Writes a line to the daemon's log. */
  static native void log(String message);

  /** Returns random bytes that are fit for cryptography. Early in the machine's boot, it may have to wait for them. */
  static native byte[] entropy(int size);

  /** Returns a random number at once. It is for generators that java would seed from the time. */
  static native long seed();

  /** Returns the digest of base/digest.h. The range must be within the array. */
  static native String digest(byte[] bytes, int offset, int length);

  /** Runs the static initializer of an initialized class once more. */
  static native void reinitialize(Class<?> type);

  /** Discards the compiled code of a class's methods, which may hold the old values of its constants. */
  static native void discardCompiledCode(Class<?> type);

  /** Runs JNI_OnLoad of one of the JDK's libraries once more. */
  static native void reinitializeLibrary(String fileName);

  static native Object[] instancesOf(Class<?> type);

  /**
   * This method and the next two replace native methods of the JDK with ours. HotSpot prints a warning for that, unless
   * the top Java frame belongs to a class with the same loader as the JDK's class. That is why the call comes from
   * Java.
   */
  static native void interceptExit(Class<?> shutdown);

  static native void interceptUptime(Class<?> management);

  static native void interceptVmProperties(Class<?> rawProperties);

  static native void afterShutdownHooks();
}
