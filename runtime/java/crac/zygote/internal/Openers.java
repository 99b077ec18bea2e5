package zygote.internal;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import zygote.jni.CalledByNative;

/** Remembers the Java code that last opened each descriptor, and that started each subprocess. */
final class Openers {
  private static final Map<Integer, Throwable> TRACES = new ConcurrentHashMap<>();

  private Openers() {}

  /** The subject is a descriptor's number or a negated pid. */
  @CalledByNative
  static void note(int subject) {
    TRACES.put(subject, new Throwable());
  }

  /** Returns no frames if native code opened the subject. */
  static StackTraceElement[] of(int subject) {
    Throwable trace = TRACES.get(subject);
    StackTraceElement[] frames = trace != null ? trace.getStackTrace() : new StackTraceElement[0];
    return Arrays.copyOfRange(frames, Math.min(1, frames.length), frames.length);
  }
}
