package zygote.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Keeps the inflated form of class files that an app will have to read again. When an app's {@link Inflater} is given
 * the same compressed bytes, it only copies the result. The native half is in runtime/template/inflated_entries.cpp.
 */
final class InflatedEntries {
  /** ZipFile hands a larger entry to its Inflater in pieces. */
  static final int MOST_BYTES = 65_534;

  /** The JDK's class loaders, and most others, read a multiple of this many bytes at a time. */
  private static final int STEP = 1024;

  private static boolean isInstalled;

  private InflatedEntries() {}

  /** An entry of a jar. The compressed form is empty if the jar only stores it. */
  record Entry(byte[] data, byte[] compressed) {}

  static Entry read(InputStream contents) throws IOException {
    if (!isInstalled) {
      intercept(Inflater.class);
      isInstalled = true;
    }
    byte[] data;
    byte[] compressed;
    startRecording();
    try {
      data = contents.readAllBytes();
    } finally {
      compressed = stopRecording();
    }
    return new Entry(data, compressed);
  }

  static void keep(Entry entry) {
    if (entry.data().length > MOST_BYTES) {
      return;
    }
    byte[] data = new byte[entry.data().length];
    int[] consumedByStep = new int[(data.length + STEP - 1) / STEP];
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(entry.compressed());
      for (int step = 0; step < consumedByStep.length; step++) {
        inflater.inflate(data, step * STEP, Math.min(STEP, data.length - step * STEP));
        consumedByStep[step] = (int) inflater.getBytesRead();
      }
      if (inflater.finished() && inflater.getRemaining() == 0 && inflater.getBytesWritten() == data.length) {
        keep(entry.compressed(), data, STEP, consumedByStep);
      }
    } catch (DataFormatException notThisEntry) {
      // A stored entry in a jar within a jar has no compressed form of its own.
    } finally {
      inflater.end();
    }
  }

  private static native void keep(byte[] compressed, byte[] data, int step, int[] consumedByStep);

  private static native void intercept(Class<?> inflater);

  private static native void startRecording();

  /** Returns what the first Inflater that has started since has consumed. */
  private static native byte[] stopRecording();
}
