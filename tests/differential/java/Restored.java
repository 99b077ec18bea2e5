import java.io.File;
import java.util.List;

/** Probes for what a restore from an image could get wrong. */
final class Restored {
  private Restored() {}

  /** Prints the JVM's monotonic clock, and whether a sleep takes as long by the wall clock as it should. */
  static void clock(List<String> unused) throws InterruptedException {
    System.out.println(System.nanoTime());
    long start = System.currentTimeMillis();
    Object monitor = new Object();
    synchronized (monitor) {
      monitor.wait(50);
    }
    Thread.sleep(50);
    System.out.println(System.currentTimeMillis() - start >= 99 ? "waited" : "woke early");
  }

  static void parent(List<String> unused) {
    System.out.println(ProcessHandle.current().parent().orElseThrow().pid());
  }

  /** Ends at once, without using another thread. */
  static void nothing(List<String> unused) {}

  /** Ends only once the JVM's own threads are there, and does nothing that would ask for them. */
  static void awaitThreads(List<String> unused) {
    while (new File("/proc/self/task").list().length < 5) Thread.onSpinWait();
  }
}
