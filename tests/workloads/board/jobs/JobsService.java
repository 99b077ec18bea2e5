import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.quartz.CronScheduleBuilder;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** A Quartz scheduler with a job every five seconds. Each request schedules one more, and waits for it. */
public final class JobsService {
  private static final BlockingQueue<Integer> DONE = new LinkedBlockingQueue<>();

  public static final class Heartbeat implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult(context.getNextFireTime().toString());
    }
  }

  public static final class Order implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      DONE.add(context.getMergedJobDataMap().getInt("number"));
    }
  }

  public static void main(String[] args) throws Exception {
    Properties settings = new Properties();
    settings.setProperty("org.quartz.threadPool.threadCount", "2");
    Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
    scheduler.scheduleJob(JobBuilder.newJob(Heartbeat.class).build(),
        TriggerBuilder.newTrigger().withSchedule(CronScheduleBuilder.cronSchedule("0/5 * * * * ?")).build());
    scheduler.start();
    Endpoint.serve(args, number -> {
      scheduler.scheduleJob(JobBuilder.newJob(Order.class).usingJobData("number", number).build(),
          TriggerBuilder.newTrigger().startNow().build());
      Requests.expect(number, DONE.take());
    });
  }
}
