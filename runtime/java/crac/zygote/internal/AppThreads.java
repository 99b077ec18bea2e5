package zygote.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Suspends the app's threads from before a checkpoint until the restored process has been repaired. */
final class AppThreads {
  private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A thread must not be suspended while it is inside one of these classes. */
  private static final Set<String> UNSAFE_CLASSES = Set.of(
      // The repairs need their locks, or change what their methods may just have read.
      "java.net.InetAddress", "java.security.SecureRandom", "java.util.Properties", "java.util.Random",
      "java.util.TaskQueue", "java.util.TimeZone", "java.util.Timer", "java.util.concurrent.ThreadLocalRandom",
      // Their native methods hold off the garbage collector.
      "java.util.zip.Deflater", "java.util.zip.Inflater",
      // A virtual thread goes on running when its carrier is suspended.
      "jdk.internal.vm.Continuation");

  private final List<Thread> threadsOfVm = new ArrayList<>(ThreadAudit.liveThreads());

  /** Call this on the main thread, before the app starts. */
  AppThreads() {
    threadsOfVm.remove(Thread.currentThread());
  }

  /** Suspends all but the calling thread. If it finds no safe moment, it suspends none and returns the reason. */
  Optional<Exception> suspend() {
    long deadline = System.nanoTime() + TIMEOUT_NANOS;
    for (;;) {
      List<Thread> threads = others();
      ProgramThreads.suspendAll(threads);
      Optional<Exception> problem = findProblem(threads);
      if (problem.isEmpty()) {
        return problem;
      }
      ProgramThreads.resumeAll();
      if (System.nanoTime() - deadline > 0) {
        return problem;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  private List<Thread> others() {
    List<Thread> threads = new ArrayList<>(ThreadAudit.liveThreads());
    threads.removeAll(threadsOfVm);
    threads.remove(Thread.currentThread());
    return threads;
  }

  private Optional<Exception> findProblem(List<Thread> suspended) {
    for (Thread thread : others()) {
      StackTraceElement[] stack = thread.getStackTrace();
      if (!suspended.contains(thread) || isUnsafe(stack)) {
        return Optional.of(Checkpoint.obstacle("the thread \"" + thread.getName() + "\", which keeps busy", stack));
      }
    }
    return Optional.empty();
  }

  private static boolean isUnsafe(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (UNSAFE_CLASSES.contains(frame.getClassName())) {
        return true;
      }
    }
    return stack.length > 0 && stack[0].getClassName().equals("java.util.TimerThread");
  }
}
