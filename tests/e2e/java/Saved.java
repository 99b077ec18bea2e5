import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Shows what an image has kept of its template. The first argument says what to show. */
public final class Saved {
  private Saved() {}

  /** Differs between any two boots. */
  static final class Boot { static final String ID = UUID.randomUUID().toString(); }

  /** Reads the file that the property "setting" names, if it exists. */
  static final class Setting {
    static final String TEXT = read(Path.of(System.getProperty("setting")));

    private static String read(Path file) {
      try {
        return Files.exists(file) ? Files.readString(file) : "none";
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Has another process change that file. */
  static final class Edit {
    static {
      try {
        new ProcessBuilder("sh", "-c", "echo more >>$0", System.getProperty("setting")).start().waitFor();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Leaves a thread in a timed wait. */
  static final class Timer {
    static final long START = System.nanoTime();
    static final long PID = ProcessHandle.current().pid(); // This makes the JDK note when the machine booted.
    static final Semaphore TICKS = new Semaphore(0);

    static {
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads())
          .scheduleWithFixedDelay(TICKS::release, 0, 100, TimeUnit.MILLISECONDS);
    }
  }

  private static final class DaemonThreads implements ThreadFactory {
    @Override
    public Thread newThread(Runnable task) {
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      return thread;
    }
  }

  /** Holds a block that is so large that malloc gives it a mapping of its own. */
  static final class Block {
    static final int BYTES = 33 << 20;
    static final long ADDRESS = (Long) unsafe("allocateMemory", (long) BYTES);

    static {
      unsafe("setMemory", ADDRESS, (long) BYTES, (byte) 7);
    }
  }

  public static void main(String[] arguments) throws InterruptedException, IOException {
    switch (arguments[0]) {
      case "Boot" -> System.out.print(Boot.ID);
      case "Setting" -> System.out.print(Setting.TEXT);
      case "CommandLine" -> System.out.print(Files.readString(Path.of("/proc/self/cmdline")).replace('\0', ' '));
      case "Start" -> System.out.print(ProcessHandle.current().info().startInstant().orElseThrow().getEpochSecond());
      case "Churn" -> churn();
      case "Timer" -> awaitTimers();
      case "Block" -> growBlock();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  /** Returns once the preloaded timer has ticked, and the collector has done its periodic work. */
  private static void awaitTimers() throws InterruptedException {
    System.out.println("forward: " + (System.nanoTime() > Timer.START));
    Timer.TICKS.drainPermits();
    long start = System.currentTimeMillis();
    Timer.TICKS.acquire(3);
    System.out.println("paced: " + (System.currentTimeMillis() - start >= 190));
    for (WeakReference<Object> garbage = new WeakReference<>(new Object()); !garbage.refersTo(null);) {
      Thread.sleep(10);
    }
  }

  /** Needs the JVM's own threads, and is quick enough for an emulated machine. */
  private static void churn() throws InterruptedException {
    Thread collector = new Thread() {
      @Override
      public void run() {
        System.gc();
        System.out.println("collected in a second thread");
      }
    };
    collector.start();
    collector.join();
  }

  private static void growBlock() {
    long bytes = 4L * Block.BYTES;
    long address = (Long) unsafe("reallocateMemory", Block.ADDRESS, bytes);
    unsafe("setMemory", address + Block.BYTES, bytes - Block.BYTES, (byte) 9);
    System.out.print(unsafe("getByte", address + Block.BYTES - 1) + " " + unsafe("getByte", address + bytes - 1));
  }

  private static Object unsafe(String method, Object... arguments) {
    try {
      Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
      Field instance = unsafeClass.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      Class<?>[] types = new Class<?>[ arguments.length ];
      for (int i = 0; i < types.length; i++) {
        types[i] = arguments[i] instanceof Byte ? byte.class :
        long.class;
    }
    return unsafeClass.getMethod(method, types).invoke(instance.get(null), arguments);
  }
  catch (ReflectiveOperationException e) {
    throw new IllegalStateException(e);
  }
}
}
