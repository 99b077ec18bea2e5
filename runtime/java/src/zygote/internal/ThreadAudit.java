package zygote.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A thread that is at work in the template would go on with that work in every child. Idle daemons may stay. */
final class ThreadAudit {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final List<Thread> threadsOfVm = liveThreads();

  static List<Thread> liveThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
    for (int room = 16;; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }

  void awaitQuiet() {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    for (Optional<String> problem; (problem = findProblem()).isPresent();) {
      if (System.nanoTime() - deadline > 0) {
        throw new Refusal(problem.get() + "; end it before the preload or warm-up returns, or start it from main");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  private Optional<String> findProblem() {
    if (Internals.of("java.lang.ProcessHandleImpl").field("completions").get(null) instanceof Map<?, ?> awaited
        && !awaited.isEmpty()) {
      return Optional.of("the subprocess " + awaited.keySet() + " is still running, and no child could wait for it");
    }
    for (Thread thread : liveThreads()) {
      if (threadsOfVm.contains(thread)) {
        continue;
      }
      String name = "the thread \"" + thread.getName() + "\"";
      if (thread.getName().equals("Attach Listener")) {
        throw new Refusal("a tool attached to the template while it booted; attach to a child instead");
      } else if (!thread.isDaemon()) {
        return Optional.of(name + " is not a daemon, so every child would wait for it");
      } else if (!isIdle(thread)) {
        return Optional.of(name + " is at work, and would go on in every child");
      }
    }
    return Optional.empty();
  }

  private static boolean isIdle(Thread thread) {
    Thread.State state = thread.getState();
    StackTraceElement[] stack = thread.getStackTrace();
    String method = stack.length > 0 ? stack[0].getMethodName() : "";
    boolean isWaiting = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    boolean waitsInsideVm = method.equals("takeVirtualThreadListToUnblock"); // which counts as running
    return (isWaiting && !method.startsWith("sleep")) || waitsInsideVm;
  }
}
