import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Needs the collector, the compilers and the VM's other threads, and prints only what is the same in every run. */
public final class Exercise {
  private Exercise() {}

  private static long allocate(int seed) {
    Map<Integer, int[]> live = new HashMap<>();
    long hash = seed;
    for (int i = 0; i < 200_000; i++) {
      int[] block = new int[(int) (hash >>> 58) + 1];
      block[0] = i;
      int[] old = live.put((int) (hash >>> 20) & 0xfff, block);
      hash = hash * 6364136223846793005L + (old == null ? 1 : old[0] * 2L + 1);
    }
    return hash;
  }

  private static int recurse(int depth) {
    return recurse(depth + 1) + 1;
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans()
        .stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  public static void main(String[] arguments) throws Exception {
    long collectionsBefore = collections();
    long compilingBefore = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    ExecutorService pool = Executors.newFixedThreadPool(4);
    List<Future<Long>> results = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      int own = seed;
      results.add(pool.submit(() -> allocate(own)));
    }
    for (Future<Long> result : results) {
      System.out.println(result.get());
    }
    pool.shutdown();
    System.out.println("collected: " + (collections() > collectionsBefore));
    System.gc();
    try {
      recurse(0);
    } catch (StackOverflowError e) {
      System.out.println("overflowed");
    }
    while (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() == compilingBefore) {
      allocate(0);
    }
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    for (ThreadInfo thread : threads.dumpAllThreads(false, false)) {
      if (thread.getThreadName().equals("Reference Handler")) {
        System.out.println("has a CPU time: " + (threads.getThreadUserTime(thread.getThreadId()) >= 0));
      }
    }
    ManagementFactory.getGarbageCollectorMXBeans().forEach(collector -> System.out.println(collector.getName()));
  }
}
