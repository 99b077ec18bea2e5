package zygote.os;

import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import zygote.jni.CalledByNative;

/**
 * Lets a preloaded library take part in the life of the template. Register the hooks in a static initializer:
 *
 * <pre>{@code
 * static {
 *   RuntimeInit.beforeFreeze(Pool::disconnect);
 *   RuntimeInit.afterFork(Pool::reseed);
 * }
 * }</pre>
 *
 * <p>A hook that is registered anywhere but in a template never runs, so the library also works under plain java.
 */
public final class RuntimeInit {
  private enum Stage { PLAIN, TEMPLATE, FORKED }

  private static final Deque<Runnable> BEFORE_FREEZE = new ConcurrentLinkedDeque<>();
  private static final Deque<Runnable> AFTER_FORK = new ConcurrentLinkedDeque<>();
  private static volatile Stage stage = Stage.PLAIN;

  private RuntimeInit() {}

  /** Whether this is the template, being prepared. What it puts in memory now, every app will inherit. */
  public static boolean isTemplate() {
    return stage == Stage.TEMPLATE;
  }

  /** Whether this is an app that was forked from a template that had this package. */
  public static boolean isForked() {
    return stage == Stage.FORKED;
  }

  /**
   * Runs the hook once in the template, after preloading and warm-up: the time to close sockets and end threads. The
   * latest runs first. If one throws, the template is refused.
   */
  public static void beforeFreeze(Runnable hook) {
    Objects.requireNonNull(hook);
    if (isTemplate()) BEFORE_FREEZE.addFirst(hook);
  }

  /**
   * Runs the hook in every app, with the app's identity, environment and streams, before its main class initializes.
   * The earliest runs first. If one throws, the app fails.
   */
  public static void afterFork(Runnable hook) {
    Objects.requireNonNull(hook);
    if (isTemplate()) AFTER_FORK.addLast(hook);
  }

  @CalledByNative
  private static void enterTemplate() {
    stage = Stage.TEMPLATE;
  }

  @CalledByNative
  private static void prepareToFreeze() {
    drain(BEFORE_FREEZE);
  }

  @CalledByNative
  private static void enterApp() {
    stage = Stage.FORKED;
    drain(AFTER_FORK);
  }

  private static void drain(Deque<Runnable> hooks) {
    for (Runnable hook = hooks.poll(); hook != null; hook = hooks.poll()) hook.run();
  }
}
