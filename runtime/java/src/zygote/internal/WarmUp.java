package zygote.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import zygote.jni.CalledByNative;

/**
 * Cleans up after each round of a warm-up. It undoes the changes that the program's main will make again in a child.
 */
final class WarmUp {
  private final Thread mainThread = Thread.currentThread();
  private final Counters counters = new Counters();
  private final List<Thread> hooksOfPreload = ShutdownHooks.ofApplication();
  private int rounds;
  private int hooksOfFirstRound;
  private boolean dropsHooks;
  private List<Object> filesOfFirstRound = List.of();

  /** During a warm-up, System.exit throws this error, which ends the round instead of the template. */
  static final class Exit extends Error {
    private static final long serialVersionUID = 1;

    @CalledByNative
    Exit() {
      super("System.exit during the warm-up", null, false, false);
    }
  }

  @CalledByNative
  WarmUp() {}

  /** {@code thrown} is what main threw. It is null if main returned or called System.exit. */
  @CalledByNative
  void afterRound(Throwable thrown) {
    if (thrown != null) {
      throw NotForkableException.withTrace("the warm-up failed", thrown);
    }
    StandardStreams.flushAndAudit();
    StandardStreams.restore();
    Thread.interrupted();
    mainThread.setName("main");
    mainThread.setPriority(Thread.NORM_PRIORITY);
    mainThread.setUncaughtExceptionHandler(null);
    mainThread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    counters.restore();
    dropRepeatedHooks();
    deleteFilesOfRound();
  }

  /** Does what the end of the JVM would, except for the first round's files, which static fields may still name. */
  private void deleteFilesOfRound() {
    if (Internals.of("java.io.DeleteOnExitHook").field("files").get(null) instanceof Collection<?> files) {
      List<Object> newestFirst = new ArrayList<>(files);
      Collections.reverse(newestFirst);
      if (rounds == 1) {
        filesOfFirstRound = newestFirst;
        return;
      }
      newestFirst.removeAll(filesOfFirstRound);
      newestFirst.forEach(name -> new File((String) name).delete());
      files.retainAll(filesOfFirstRound);
    }
  }

  /**
   * Removes the shutdown hooks that main adds on every run, because main will add them again in a child. We take that
   * to be the case if every round adds the same number of hooks. Otherwise main adds some hook only once, so a child
   * would lack it, and the template is refused here or by {@link ShutdownHooks#audit}.
   */
  private void dropRepeatedHooks() {
    List<Thread> added = ShutdownHooks.ofApplication();
    added.removeAll(hooksOfPreload);
    rounds++;
    if (rounds == 1) {
      hooksOfFirstRound = added.size();
    } else if (rounds == 2) {
      dropsHooks = added.size() == 2 * hooksOfFirstRound;
    } else if (dropsHooks && added.size() != hooksOfFirstRound) {
      throw new NotForkableException("round " + rounds + " of the warm-up added " + added.size()
          + " shutdown hooks, and the first added " + hooksOfFirstRound
          + "; a child would lack a hook that is added only once");
    }
    if (dropsHooks) {
      added.forEach(Runtime.getRuntime()::removeShutdownHook);
    }
  }
}
