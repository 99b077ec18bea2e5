package zygote.os;

/** The kernel's clocks. */
public final class SystemClock {
  private SystemClock() {}

  /** Nanoseconds since boot, not counting suspend. */
  public static native long uptimeNanos();
}
