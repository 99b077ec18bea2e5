import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jdk.crac.Core;
import jdk.crac.management.CRaCMXBean;

/** Draws from each generator on a thread of its own, and prints the first value that it draws after the restore. */
public final class Dice {
  private static final CRaCMXBean CRAC = CRaCMXBean.getCRaCMXBean();

  private static void draw(String name, Supplier<Object> generator, CountDownLatch started) {
    generator.get();
    started.countDown();
    // A virtual thread that never pauses would be in the way of the checkpoint.
    while (CRAC.getRestoreTime() < 0) {
      generator.get();
      LockSupport.parkNanos(1_000_000);
    }
    System.out.println(name + " " + generator.get());
  }

  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  public static void main(String[] args) throws Exception {
    Map<String, Supplier<Object>> generators = Map.of("math", Math::random, "uuid", UUID::randomUUID, "local",
        ()
            -> ThreadLocalRandom.current().nextLong(),
        "new",
        ()
            -> new Random().nextLong(),
        "splittable",
        ()
            -> new SplittableRandom().nextLong(),
        "drbg", SecureRandom.getInstance("DRBG")::nextLong, "sha1", SecureRandom.getInstance("SHA1PRNG")::nextLong);
    CountDownLatch started = new CountDownLatch(generators.size() + 1);
    List<Thread> threads = new ArrayList<>();
    generators.forEach((name, generator) -> threads.add(new Thread(() -> draw(name, generator, started))));
    ThreadFactory factory = Runtime.version().feature() >= 21 ? virtualThreads() : Thread::new;
    threads.add(factory.newThread(() -> draw("virtual", generators.get("local"), started)));
    threads.forEach(Thread::start);
    started.await();
    Core.checkpointRestore();
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
