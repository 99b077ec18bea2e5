package zygote.os;

import java.io.IOException;
import zygote.jni.CalledByNative;

/** What a process and the system use. Sizes are in bytes. */
public final class Debug {
  static {
    NativeTable.require();
  }

  /**
   * The memory of a process.
   *
   * @param rss resident, counting shared pages in full
   * @param pss resident, with each shared page divided among its sharers: a forked app's fair share
   * @param uss resident and private: what the process's end would free
   * @param swap paged out
   */
  public record Memory(long rss, long pss, long uss, long swap) {
    /** Takes the figures as they are. */
    @CalledByNative
    public Memory {}
  }

  /** The memory of the whole system. {@code available} is what programs could take without swapping. */
  public record SystemMemory(long total, long available, long swapTotal, long swapFree) {
    /** Takes the figures as they are. */
    @CalledByNative
    public SystemMemory {}
  }

  /** The heap of malloc: how much is handed out, and how much is held for later. */
  public record NativeHeap(long allocated, long free) {
    /** Takes the figures as they are. */
    @CalledByNative
    public NativeHeap {}
  }

  /** Running totals. In a forked app, each page copied from the template is one of the minor faults. */
  public record Usage(long userMicros, long systemMicros, long minorFaults, long majorFaults, long voluntarySwitches,
      long preemptions) {
    /** Takes the figures as they are. */
    @CalledByNative
    public Usage {}
  }

  private Debug() {}

  /** The memory of a process that the caller may trace, such as {@link Process#myPid}. */
  public static native Memory memory(int pid) throws IOException;

  /** The memory of the whole system. */
  public static native SystemMemory systemMemory() throws IOException;

  /** The state of malloc's heap. */
  public static native NativeHeap nativeHeap();

  /** Gives malloc's free pages back to the kernel. False if it had none. */
  public static native boolean trimNativeHeap();

  /** The totals of all the process's threads. */
  public static native Usage processUsage() throws IOException;

  /** The totals of the calling thread. */
  public static native Usage threadUsage() throws IOException;
}
