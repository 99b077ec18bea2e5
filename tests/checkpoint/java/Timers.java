import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import jdk.crac.Core;
import jdk.crac.management.CRaCMXBean;

/** Has periodic tasks and a long wait across its checkpoint. */
public final class Timers {
  private static final long PERIOD_MILLIS = 5;
  private static final CRaCMXBean CRAC = CRaCMXBean.getCRaCMXBean();
  private static final CompletableFuture<Long> RUNS_OF_EXECUTOR = new CompletableFuture<>();
  private static final CompletableFuture<Long> DUE_TIME_OF_TIMER = new CompletableFuture<>();
  private static final AtomicLong RUNS = new AtomicLong();

  private static final class Task extends TimerTask {
    private int runsSinceRestore;

    // The first run may have begun before the checkpoint.
    @Override
    public void run() {
      if (CRAC.getRestoreTime() > 0 && ++runsSinceRestore == 2) {
        DUE_TIME_OF_TIMER.complete(scheduledExecutionTime());
      }
    }
  }

  private static void countRun() {
    long runs = RUNS.incrementAndGet();
    if (CRAC.getUptimeSinceRestore() > 20 * PERIOD_MILLIS) {
      RUNS_OF_EXECUTOR.complete(runs);
    }
  }

  private static synchronized void waitLong() {
    try {
      Timers.class.wait(TimeUnit.HOURS.toMillis(2));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) throws Exception {
    long start = System.nanoTime();
    Executors.newScheduledThreadPool(1).scheduleAtFixedRate(Timers::countRun, 0, 1, TimeUnit.SECONDS);
    new Timer().scheduleAtFixedRate(new Task(), 0, PERIOD_MILLIS);
    Thread waiter = new Thread(Timers::waitLong);
    waiter.start();
    Core.checkpointRestore();

    long hours = Math.floorDiv(System.nanoTime() - start, TimeUnit.HOURS.toNanos(1));
    System.out.println("clock: " + (hours == 0 ? "continuous" : "jumped by " + hours + " hours"));
    System.out.println("executor: " + (RUNS_OF_EXECUTOR.get() < 1000 ? "steady" : "burst"));
    long lateness = CRAC.getRestoreTime() - DUE_TIME_OF_TIMER.get();
    System.out.println("timer: " + (lateness <= PERIOD_MILLIS ? "steady" : "burst"));
    System.out.println("long wait: " + (waiter.isAlive() ? "still waiting" : "ended"));
    System.exit(0);
  }
}
