package zygote.os;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * Marks the kernel's ftrace buffer in the atrace format, which Perfetto shows as slices and counters.
 *
 * <p>The marks go to the file that {@code ZYGOTE_TRACE_MARKER} names, by default tracefs's {@code trace_marker}. If the
 * process cannot open it at the first mark, or tracing is off, they are dropped.
 */
public final class Trace {
  static {
    NativeTable.require();
    RuntimeInit.beforeFreeze(Trace::forgetMarker);
  }

  /** Null until the first mark. */
  private static volatile Optional<Descriptor> marker;

  private Trace() {}

  /** Whether the marker file could be opened. */
  public static boolean isAvailable() {
    return marker().isPresent();
  }

  /** Starts a slice on the calling thread. Slices nest. */
  public static void beginSection(String name) {
    mark('B', name, "");
  }

  /** Ends the calling thread's innermost slice. */
  public static void endSection() {
    mark('E', "", "");
  }

  /** Starts a slice that any thread may end. The cookie tells apart those of one name. */
  public static void beginAsyncSection(String name, int cookie) {
    mark('S', name, Integer.toString(cookie));
  }

  /** Ends the slice of that name and cookie. */
  public static void endAsyncSection(String name, int cookie) {
    mark('F', name, Integer.toString(cookie));
  }

  /** Marks a moment. */
  public static void instant(String name) {
    mark('I', name, "");
  }

  /** Records the value of a counter. */
  public static void setCounter(String name, long value) {
    mark('C', name, Long.toString(value));
  }

  private static void mark(char kind, String name, String value) {
    Objects.requireNonNull(name);
    Descriptor file = marker().orElse(null);
    try {
      if (file != null) file.run(fd -> writeMark(fd, kind, name, value));
    } catch (IOException closedForTheFreeze) {
      // A mark is never worth failing for.
    }
  }

  private static Optional<Descriptor> marker() {
    Optional<Descriptor> known = marker;
    return known != null ? known : openMarker();
  }

  private static synchronized Optional<Descriptor> openMarker() {
    if (marker != null) return marker;
    String path = System.getenv().getOrDefault("ZYGOTE_TRACE_MARKER", "/sys/kernel/tracing/trace_marker");
    try {
      marker = Optional.of(Os.open(Path.of(path), Os.Access.WRITE));
    } catch (IOException notPermitted) {
      marker = Optional.empty();
    }
    return marker;
  }

  /** An app must not inherit a file that the template was entitled to open. */
  private static synchronized void forgetMarker() {
    if (marker != null) marker.ifPresent(Descriptor::close);
    marker = null;
  }

  private static native void writeMark(int fd, char kind, String name, String value);
}
