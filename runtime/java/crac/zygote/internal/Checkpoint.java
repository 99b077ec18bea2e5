package zygote.internal;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import jdk.crac.CheckpointException;
import jdk.crac.Core;
import jdk.crac.RestoreException;
import zygote.jni.CalledByNative;

/** One attempt to take a checkpoint. It is public only for jdk.crac.Core, which runs the program's hooks around it. */
public final class Checkpoint implements AutoCloseable {
  private static Template template;
  private static AppThreads threads;
  private static final List<Exception> obstacles = new ArrayList<>();

  private static volatile long restoreTime = -1;
  private static long nanoTimeOfRestore;
  private static String newMainClass = "";
  private static String[] newMainArguments;

  // The caller may be a virtual thread, whose carrier must be suspended, so this thread does the work. It is no daemon,
  // and so keeps the JVM alive while the hooks have stopped all of the program's threads.
  private final ThreadPoolExecutor worker =
      new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Checkpoint::newWorker);

  public Checkpoint() {
    worker.prestartCoreThread();
  }

  /** Returns what was in the way, or else returns an empty list in each restored process. */
  public List<Exception> take() {
    return CompletableFuture.supplyAsync(Checkpoint::suspendAndFreeze, worker).join();
  }

  @Override
  public void close() {
    worker.shutdown();
  }

  public static long restoreTime() {
    return restoreTime;
  }

  /** Calls the main method that the restore's command line names, if it names one. */
  public static void runNewMain() throws ReflectiveOperationException {
    if (!newMainClass.isEmpty()) {
      Method main =
          Class.forName(newMainClass, true, ClassLoader.getSystemClassLoader()).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) newMainArguments);
    }
  }

  static long uptimeSinceRestore() {
    return restoreTime < 0 ? -1 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTimeOfRestore);
  }

  static Exception obstacle(String text, StackTraceElement[] place) {
    Exception obstacle = new CheckpointException(text);
    obstacle.setStackTrace(place);
    return obstacle;
  }

  @CalledByNative
  static void install(Template ofProcess) {
    Counters beforeOurOwnCode = new Counters();
    template = ofProcess;
    threads = new AppThreads();
    Openers.note(-1); // This loads its classes, which must not happen while a file is being opened.
    TimerRepairs.skipMissedRuns(); // This links its code, which is best not done while threads are suspended.
    if (ModuleLayer.boot().findModule("java.management").isPresent()) {
      CracBean.install();
    }
    beforeOurOwnCode.restore();
  }

  /** Takes a checkpoint for zygotectl, and returns why that failed. */
  @CalledByNative
  static String takeForClient() {
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    StringWriter reasons = new StringWriter();
    try {
      Core.checkpointRestore();
    } catch (CheckpointException e) {
      for (Throwable cause : e.getSuppressed()) {
        cause.printStackTrace(new PrintWriter(reasons));
      }
    } catch (RestoreException e) {
      e.printStackTrace();
      if (!newMainClass.isEmpty()) {
        System.exit(1);
      }
    }
    return reasons.toString().replace(CheckpointException.class.getName() + ": ", "");
  }

  @CalledByNative
  static void noteObstacle(String text, int subject) {
    obstacles.add(obstacle(text, Openers.of(subject)));
  }

  @CalledByNative
  static void noteRestore(String mainClass, String[] arguments) {
    ShutdownHooks.forgetFilesToDelete();
    StandardStreams.dropUnreadInput();
    newMainClass = mainClass;
    newMainArguments = arguments;
    nanoTimeOfRestore = System.nanoTime();
    restoreTime = System.currentTimeMillis();
  }

  private static Thread newWorker(Runnable work) {
    Thread thread = new Thread(work, "Checkpoint");
    thread.setDaemon(false);
    return thread;
  }

  private static List<Exception> suspendAndFreeze() {
    // Every restored process would print what is in the buffers.
    System.out.flush();
    System.err.flush();
    holdSignals();
    try {
      if (!closeCriticalGate()) {
        return List.of(obstacle("native code that keeps a Java array pinned", new StackTraceElement[0]));
      }
      List<Exception> busyThreads = threads.suspend();
      if (!busyThreads.isEmpty()) {
        return busyThreads;
      }
      if (threads.areShuttingDown()) {
        return List.of(obstacle("a shutdown that has begun", new StackTraceElement[0]));
      }
      template.surveyForRepairs();
      Runnable repairTimers = TimerRepairs.skipMissedRuns();
      obstacles.clear();
      freeze();
      if (obstacles.isEmpty()) {
        repairTimers.run();
      }
      return List.copyOf(obstacles);
    } finally {
      ProgramThreads.resumeAll();
      openCriticalGate();
      releaseSignals();
    }
  }

  /** See runtime/checkpoint/critical_gate.h. */
  private static native boolean closeCriticalGate();

  private static native void openCriticalGate();

  /** See runtime/fork/frozen/checkpoint_signals.h. */
  private static native void holdSignals();

  private static native void releaseSignals();

  /** Returns after calling either {@link #noteRestore}, or {@link #noteObstacle} for each obstacle. */
  private static native void freeze();
}
