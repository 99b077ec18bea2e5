import java.util.concurrent.Semaphore;
import jdk.crac.CheckpointException;
import jdk.crac.Context;
import jdk.crac.Core;
import jdk.crac.Resource;

/** Begins to exit at the last moment before its checkpoint, by a "signal" or on a "virtual" thread. */
public record Quitter(String way) implements Resource {
  private static final Semaphore IS_IN_HOOK = new Semaphore(0);
  private static Quitter registered;

  @Override
  public void beforeCheckpoint(Context<? extends Resource> context) throws ReflectiveOperationException {
    if (way.equals("signal")) {
      Class<?> signal = Class.forName("sun.misc.Signal");
      signal.getMethod("raise", signal).invoke(null, signal.getConstructor(String.class).newInstance("TERM"));
    } else {
      Runnable exit = () -> System.exit(143);
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, exit);
      IS_IN_HOOK.acquireUninterruptibly();
    }
  }

  @Override
  public void afterRestore(Context<? extends Resource> context) {}

  public static void main(String[] args) throws Exception {
    Semaphore mayExit = new Semaphore(0);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      IS_IN_HOOK.release();
      mayExit.acquireUninterruptibly();
    }));
    registered = new Quitter(args[0]);
    Core.getGlobalContext().register(registered);
    try {
      Core.checkpointRestore();
    } catch (CheckpointException e) {
      System.out.println(e.getSuppressed()[0].getMessage());
    }
    mayExit.release();
    Thread.currentThread().join();
  }
}
