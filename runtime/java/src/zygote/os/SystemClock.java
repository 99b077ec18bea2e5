package zygote.os;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The kernel's clocks. Unlike {@link System#nanoTime}, each has a stated origin, so processes can compare readings. */
public final class SystemClock {
  static {
    NativeTable.require();
  }

  private SystemClock() {}

  /** Nanoseconds since boot, not counting suspend. {@link Gpio.Edge} is stamped by this clock. */
  public static native long uptimeNanos();

  /** As {@link #uptimeNanos}, in milliseconds. */
  public static long uptimeMillis() {
    return TimeUnit.NANOSECONDS.toMillis(uptimeNanos());
  }

  /** Nanoseconds since boot, counting suspend. */
  public static native long elapsedRealtimeNanos();

  /** As {@link #elapsedRealtimeNanos}, in milliseconds. */
  public static long elapsedRealtime() {
    return TimeUnit.NANOSECONDS.toMillis(elapsedRealtimeNanos());
  }

  /** Nanoseconds since boot by the hardware's oscillator, which NTP does not slew. */
  public static native long rawNanos();

  /** The CPU time of the calling thread. */
  public static native long currentThreadTimeNanos();

  /** The CPU time of all the process's threads. */
  public static native long processTimeNanos();

  /** Sleeps until {@link #uptimeNanos} reaches the time, so a periodic loop does not drift. Interrupts are ignored. */
  public static native void sleepUntil(long uptimeNanos);

  /** Whether NTP or its like is keeping the wall clock right. A board with no battery boots with this false. */
  public static native boolean isSynchronized() throws IOException;

  /** Sets the system's wall clock. Needs {@code CAP_SYS_TIME}. */
  public static void setCurrentTime(Instant time) throws IOException {
    setRealtime(time.getEpochSecond(), time.getNano());
  }

  private static native void setRealtime(long seconds, int nanos) throws IOException;
}
