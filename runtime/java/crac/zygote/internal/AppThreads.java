package zygote.internal;

import java.util.ArrayList;
import java.util.List;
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
      // The repairs link lambdas and use reflection, which needs its locks.
      "java.lang.invoke.MethodHandleNatives",
      // A virtual thread goes on running when its carrier is suspended.
      "jdk.internal.vm.Continuation");

  /** The methods in which a ConcurrentHashMap holds a lock to put or remove an entry. A look-up takes none. */
  private static final Set<String> LOCKING_METHODS_OF_MAP = Set.of("putVal", "replaceNode");

  private static final Set<String> EXIT_HANDLERS = Set.of("SIGHUP handler", "SIGINT handler", "SIGTERM handler");

  private final List<Thread> threadsOfVm = new ArrayList<>(ThreadAudit.liveThreads());

  /** Call this on the main thread, before the app starts. */
  AppThreads() {
    threadsOfVm.remove(Thread.currentThread());
  }

  /** Suspends all but the calling thread. If it finds no safe moment, it suspends none and returns the reasons. */
  List<Exception> suspend() {
    long deadline = System.nanoTime() + TIMEOUT_NANOS;
    for (int attempt = 0;; attempt++) {
      List<Thread> threads = others();
      // A program may lock the system properties itself, and no frame would show that.
      synchronized (System.getProperties()) {
        ProgramThreads.suspendMore(threads);
      }
      List<Thread> busy = findBusy(threads);
      if (busy.isEmpty()) {
        return List.of();
      }
      if (System.nanoTime() - deadline > 0) {
        ProgramThreads.resumeAll();
        return busy.stream().map(AppThreads::obstacle).toList();
      }
      // Usually only the busy threads go on. Now and then all do, since one of them may be waiting for another.
      ProgramThreads.resumeSome(attempt % 16 == 0 ? threads : busy);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  /** Returns true if the JVM has begun to exit, as every process that is restored from it then would. */
  boolean areShuttingDown() {
    return ShutdownHooks.haveStarted() || others().stream().anyMatch(AppThreads::isAboutToExit);
  }

  /** The JDK handles each signal on a new thread. Unless the program has a handler of its own, that thread exits. */
  private static boolean isAboutToExit(Thread thread) {
    List<StackTraceElement> stack = List.of(thread.getStackTrace());
    return stack.stream().anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"))
        || (EXIT_HANDLERS.contains(thread.getName())
            && stack.stream().allMatch(frame -> "java.base".equals(frame.getModuleName())));
  }

  private List<Thread> others() {
    List<Thread> threads = new ArrayList<>(ThreadAudit.liveThreads());
    threads.removeAll(threadsOfVm);
    threads.remove(Thread.currentThread());
    return threads;
  }

  private List<Thread> findBusy(List<Thread> suspended) {
    List<Thread> busy = new ArrayList<>();
    for (Thread thread : others()) {
      if (!suspended.contains(thread) || isUnsafe(thread.getStackTrace())) {
        busy.add(thread);
      }
    }
    return busy;
  }

  private static Exception obstacle(Thread busy) {
    return Checkpoint.obstacle("the thread \"" + busy.getName() + "\", which keeps busy", busy.getStackTrace());
  }

  private static boolean isUnsafe(StackTraceElement[] stack) {
    boolean isChangingMap = false;
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      isChangingMap |= type.equals("java.util.concurrent.ConcurrentHashMap")
          && LOCKING_METHODS_OF_MAP.contains(frame.getMethodName());
      // The repairs add to the table of method types too.
      boolean isChangingMethodTypes = isChangingMap && type.equals("java.lang.invoke.MethodType");
      boolean isPolling = type.equals("java.lang.ref.ReferenceQueue") && frame.getMethodName().equals("poll");
      if (isChangingMethodTypes || isPolling || UNSAFE_CLASSES.contains(type)) {
        return true;
      }
    }
    return stack.length > 0 && stack[0].getClassName().equals("java.util.TimerThread");
  }
}
