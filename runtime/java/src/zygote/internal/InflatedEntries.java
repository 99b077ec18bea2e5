package zygote.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;

/**
 * Keeps the inflated form of class files that an app will have to read again. When an app's {@link Inflater} is given
 * the same compressed bytes, it only copies the result. The native half is in runtime/template/inflated_entries.cpp.
 */
final class InflatedEntries {
  private static boolean isInstalled;

  private InflatedEntries() {}

  /** Reads an entry of a jar to its end. */
  static byte[] read(InputStream entry) throws IOException {
    if (!isInstalled) {
      intercept(Inflater.class);
      isInstalled = true;
    }
    startRecording();
    try {
      return entry.readAllBytes();
    } finally {
      stopRecording();
    }
  }

  /** Keeps the entry that was read last, if it was compressed and is no larger than 64 KiB. */
  static native void keepLast();

  private static native void intercept(Class<?> inflater);

  private static native void startRecording();

  private static native void stopRecording();
}
