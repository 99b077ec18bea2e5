import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** What Probe does with signals. It uses reflection, because javac warns of any mention of sun.misc.Signal. */
final class Signals {
  static final AtomicInteger COUNT = new AtomicInteger();

  private Signals() {}

  static String count() {
    try {
      Class<?> type = Class.forName("sun.misc.SignalHandler");
      Object handler = Proxy.newProxyInstance(null, new Class<?>[] {type}, (self, method, signal) -> {
        COUNT.incrementAndGet();
        return null;
      });
      usr1().getClass().getMethod("handle", usr1().getClass(), type).invoke(null, usr1(), handler);
      return "ok";
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** A checkpoint waits for a thread that is inside Properties, so the signal comes when that has begun. */
  static String raiseDuringCheckpoint() {
    Semaphore isInside = new Semaphore(0);
    Runnable raise = () -> new Properties().computeIfAbsent("", key -> {
      isInside.release();
      while (!isCheckpointWaiting()) {
        Thread.yield();
      }
      try {
        return usr1().getClass().getMethod("raise", usr1().getClass()).invoke(null, usr1());
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    });
    new Thread(raise).start();
    isInside.acquireUninterruptibly();
    return "ok";
  }

  static String lingerInShutdown() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      System.out.println("lingering");
      new Semaphore(0).acquireUninterruptibly();
    }));
    return "ok";
  }

  private static boolean isCheckpointWaiting() {
    return Thread.getAllStackTraces()
        .values()
        .stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals("zygote.internal.AppThreads"));
  }

  private static Object usr1() throws ReflectiveOperationException {
    return Class.forName("sun.misc.Signal").getConstructor(String.class).newInstance("USR1");
  }
}
