package zygote.os;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The end of a wait that may take several system calls. */
final class Deadline {
  private final long start = System.nanoTime();
  private final long nanos;

  Deadline(Duration timeout) {
    nanos = toNanos(timeout);
  }

  /** A negative duration is zero, and one past 292 years is 292 years. */
  static long toNanos(Duration duration) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
  }

  long nanosLeft() {
    return Math.max(0, nanos - (System.nanoTime() - start));
  }

  Duration left() {
    return Duration.ofNanos(nanosLeft());
  }
}
