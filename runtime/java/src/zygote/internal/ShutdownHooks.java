package zygote.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import zygote.jni.CalledByNative;

/**
 * Deals with the work that the JVM does at exit. Every child inherits the template's shutdown hooks, so this class
 * checks those before the freeze. It also tells native code whether an app may skip the JVM's own shutdown.
 */
final class ShutdownHooks {
  private static final int LAST_SLOT = 9;
  private static final List<Internals> waysToNativeExitWork = new ArrayList<>();
  private static Runnable[] slots;

  private ShutdownHooks() {}

  /** Returns true if the JVM, once main has returned, would have no thread to wait for and no hook to run. */
  @CalledByNative
  static boolean isNothingLeftToDo() {
    for (Thread thread : ThreadAudit.liveThreads()) {
      if (!thread.isDaemon() && thread != Thread.currentThread()) {
        return false;
      }
    }
    for (int slot = 0; slot < LAST_SLOT; slot++) {
      if (slots[slot] != null) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns true if the program cannot have left work for the JVM's own shutdown. It has two ways to do that: a foreign
   * call into the C library can register an exit handler, and a diagnostic command can open a log.
   */
  @CalledByNative
  static boolean hasNoNativeExitWork() {
    for (Internals way : waysToNativeExitWork) {
      if (way.isInitialized()) {
        return false;
      }
    }
    return true;
  }

  static void install() {
    if (Release.HAS_FOREIGN_CALLS) {
      waysToNativeExitWork.add(Internals.of("jdk.internal.foreign.abi.DowncallLinker"));
    }
    Internals commands =
        Internals.inModule("jdk.management", "com.sun.management.internal.DiagnosticCommandImpl").orElse(null);
    if (commands != null) {
      waysToNativeExitWork.add(commands);
    }
    Internals shutdown = Internals.of("java.lang.Shutdown");
    Runnable last = Host::afterShutdownHooks;
    shutdown.method("add", int.class, boolean.class, Runnable.class).invoke(null, LAST_SLOT, false, last);
    slots = (Runnable[]) shutdown.field("hooks").get(null);
    Host.interceptExit(shutdown.type);
  }

  static boolean haveStarted() {
    return (int) Internals.of("java.lang.Shutdown").field("currentRunningHook").get(null) != -1;
  }

  /**
   * Returns the shutdown hooks that the program has added. The JDK's own hooks, such as the one that closes log
   * handlers, are left out. They clean up state that every child inherits, so every child should run them.
   */
  static List<Thread> ofApplication() {
    List<Thread> hooks = new ArrayList<>();
    if (Internals.of("java.lang.ApplicationShutdownHooks").field("hooks").get(null) instanceof Map<?, ?> all) {
      for (Object hook : all.keySet()) {
        if (hook.getClass() == Thread.class || !hook.getClass().getModule().isNamed()
            || hook.getClass().getClassLoader() == ClassLoader.getSystemClassLoader()) {
          hooks.add((Thread) hook);
        }
      }
    }
    return hooks;
  }

  /**
   * Fails the boot if the preload list or the warm-up has left a shutdown hook. Under java, a hook from a static
   * initializer runs only if the program uses that class, and we cannot tell which apps would have used it.
   */
  static void audit() {
    for (Thread hook : ofApplication()) {
      throw new NotForkableException("the preload or warm-up left the shutdown hook \"" + hook.getName() + "\" ("
          + hook.getClass().getName() + "), which every child would run; leave out the class that adds it");
    }
    forgetFilesToDelete();
  }

  /** These files belong to the template. The first child to exit would delete them while the others still need them. */
  static void forgetFilesToDelete() {
    if (Internals.of("java.io.DeleteOnExitHook").field("files").get(null) instanceof Collection<?> files) {
      files.clear();
    }
  }
}
