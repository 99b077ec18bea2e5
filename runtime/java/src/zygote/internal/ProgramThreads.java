package zygote.internal;

import java.util.ArrayList;
import java.util.List;
import zygote.jni.CalledByNative;

/**
 * Suspends the threads that the preload list or the warm-up has started, until a child becomes an app. The JVM suspends
 * them itself, through JVMTI. So they hold none of the JVM's locks, and a safepoint in a spare does not wait for them.
 */
final class ProgramThreads {
  private static final List<Thread> suspended = new ArrayList<>();

  private ProgramThreads() {}

  /** Suspends those of the threads that are not suspended yet. */
  static void suspendMore(List<Thread> threads) {
    for (Thread thread : threads) {
      if (!suspended.contains(thread)) {
        suspend(thread);
        suspended.add(thread);
      }
    }
  }

  static void resumeSome(List<Thread> threads) {
    for (Thread thread : threads) {
      if (suspended.remove(thread)) {
        resume(thread);
      }
    }
  }

  @CalledByNative
  static void resumeAll() {
    resumeSome(List.copyOf(suspended));
  }

  /** Waits until no other thread of the process is running, but for at most 20 seconds. */
  static native void awaitSettled();

  /** This method and {@link #resume} do nothing if the thread has ended. */
  private static native void suspend(Thread thread);

  private static native void resume(Thread thread);
}
