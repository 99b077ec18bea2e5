import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.crac.Core;
import jdk.crac.management.CRaCMXBean;

/** Keeps threads allocating and checking arrays while it takes its checkpoint. */
public final class Churn {
  private static final int ROUNDS_AFTER_RESTORE = 20_000;
  private static final CRaCMXBean CRAC = CRaCMXBean.getCRaCMXBean();

  private static boolean churn() {
    Queue<int[]> live = new ArrayDeque<>();
    for (int round = 1, left = ROUNDS_AFTER_RESTORE; left > 0; round++) {
      int[] array = new int[1000];
      Arrays.fill(array, round);
      live.add(array);
      if (live.size() > 500 && live.remove()[999] != round - 500) {
        return false;
      }
      left -= CRAC.getRestoreTime() > 0 ? 1 : 0;
    }
    return true;
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool();
    List<Future<Boolean>> results = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      results.add(pool.submit(Churn::churn));
    }
    Core.checkpointRestore();
    boolean isIntact = true;
    for (Future<Boolean> result : results) {
      isIntact &= result.get();
    }
    System.out.println(isIntact ? "all intact" : "damaged");
    pool.shutdown();
  }
}
