package zygote.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.TimerTask;
import zygote.internal.Internals.Call;
import zygote.internal.Internals.Slot;

/**
 * Keeps a java.util.Timer from making up for all the runs that it has missed since the checkpoint. It goes by the
 * calendar, whereas the JDK's other timers use a clock that stands still until the restore.
 */
final class TimerRepairs {
  private TimerRepairs() {}

  /** Call this while the timers' threads are suspended. */
  static Runnable skipMissedRuns() {
    Internals timerThread = Internals.of("java.util.TimerThread");
    Internals queue = Internals.of("java.util.TaskQueue");
    Slot tasks = queue.field("queue");
    Call sort = queue.method("heapify");
    Slot period = Internals.of("java.util.TimerTask").field("period");
    Slot nextRun = Internals.of("java.util.TimerTask").field("nextExecutionTime");
    List<Object> queues = new ArrayList<>();
    for (Thread thread : ThreadAudit.liveThreads()) {
      if (timerThread.type.isInstance(thread)) {
        queues.add(timerThread.field("queue").get(thread));
      }
    }
    return () -> {
      long now = System.currentTimeMillis();
      for (Object each : queues) {
        for (TimerTask task : (TimerTask[]) tasks.get(each)) {
          // Only a task with a fixed rate has a positive period.
          if (task != null && period.get(task) instanceof Long step && step > 0) {
            long due = (Long) nextRun.get(task);
            nextRun.set(task, due + Math.max(now - due, 0) / step * step);
          }
        }
        sort.invoke(each);
      }
    };
  }
}
