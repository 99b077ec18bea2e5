package zygote.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Checks the Java threads before the freeze. A thread that is busy in the template would go on with its work in every
 * child, so it makes the boot fail. Idle daemon threads may stay, and are suspended until a child becomes an app.
 */
final class ThreadAudit {
  private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final ThreadGroup ALL_GROUPS = Thread.currentThread().getThreadGroup().getParent();

  private final List<Thread> threadsOfVm;

  ThreadAudit() {
    // JDK 17 starts its Common-Cleaner only with the first open file. If that thread were suspended as one of the
    // program's, every app would do the work that the template's last collection has left for it.
    Internals.of("jdk.internal.ref.CleanerFactory").method("cleaner").invoke(null);
    threadsOfVm = liveThreads();
  }

  static List<Thread> liveThreads() {
    for (int room = 16;; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = ALL_GROUPS.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }

  void awaitQuiet(boolean avoidsCollection) {
    if (avoidsCollection) {
      ProgramThreads.awaitSettled();
    }
    if (avoidsCollection ? findProblem().isPresent() : !newThreads().isEmpty()) {
      // Some threads, such as those of an HttpClient, end only once their owner has been garbage collected.
      System.gc();
    }
    retryUntilNoProblem(this::findProblemAfterTidying);
    if (!newThreads().isEmpty()) {
      // The collection may have given work to a Cleaner. We let it finish here, or every child would repeat it.
      ProgramThreads.awaitSettled();
      retryUntilNoProblem(this::suspendIfQuiet);
    }
  }

  private List<Thread> newThreads() {
    List<Thread> threads = new ArrayList<>(liveThreads());
    threads.removeAll(threadsOfVm);
    return threads;
  }

  private static void retryUntilNoProblem(Supplier<Optional<String>> problems) {
    long deadline = System.nanoTime() + TIMEOUT_NANOS;
    for (Optional<String> problem; (problem = problems.get()).isPresent();) {
      if (System.nanoTime() - deadline > 0) {
        throw new NotForkableException(
            problem.get() + "; end it before the preload or warm-up returns, or start it from main");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  private Optional<String> findProblemAfterTidying() {
    if (!newThreads().isEmpty()) {
      IdleServices.endAll();
    }
    return findProblem();
  }

  /**
   * Suspends the new threads and checks them again. A timer can fire at any moment, so only a check of suspended
   * threads is final. If there is a problem, this resumes the threads and returns the problem.
   */
  private Optional<String> suspendIfQuiet() {
    List<Thread> threads = newThreads();
    ProgramThreads.suspendMore(threads);
    Optional<String> problem =
        threads.containsAll(newThreads()) ? findProblem() : Optional.of("a thread keeps starting others");
    if (problem.isPresent()) {
      ProgramThreads.resumeAll();
    }
    return problem;
  }

  private Optional<String> findProblem() {
    if (Internals.of("java.lang.ProcessHandleImpl").field("completions").get(null) instanceof Map<?, ?> awaited
        && !awaited.isEmpty()) {
      return Optional.of("the subprocess " + awaited.keySet() + " is still running, and no child could wait for it");
    }
    for (Thread thread : newThreads()) {
      String name = "the thread \"" + thread.getName() + "\"";
      if (thread.getName().equals("Attach Listener")) {
        throw new NotForkableException("a tool attached to the template while it booted; attach to a child instead");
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
    // The JDK's thread that unblocks virtual threads waits in this native method, where its state is RUNNABLE.
    boolean waitsInsideVm = method.equals("takeVirtualThreadListToUnblock");
    return (isWaiting && !method.startsWith("sleep")) || waitsInsideVm;
  }
}
