import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Prints its pid, and then obeys and echoes each line of its input: "litter", "collect" or "await-round". */
public final class Hoarder {
  static byte[] latest;

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans()
        .stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  /** A round has a thread of its own, which uses up an id. Returns how many collections there were meanwhile. */
  @SuppressWarnings("deprecation") // JDK 17 has no threadId().
  private static long awaitRound() throws InterruptedException {
    long before = collections();
    long last = new Thread().getId();
    do {
      Thread.sleep(100);
    } while (new Thread().getId() == ++last);
    while (Thread.getAllStackTraces().keySet().stream().anyMatch(thread -> thread.getName().equals("Memory Saver"))) {
      Thread.sleep(1);
    }
    return collections() - before;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println(ProcessHandle.current().pid());
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      if (line.equals("collect")) {
        System.gc();
      }
      for (int i = 0; line.equals("litter") && i < 60_000; i++) {
        latest = new byte[1000];
      }
      System.out.println(line.equals("await-round") ? line + "\ncollections: " + awaitRound() : line);
    }
  }
}
