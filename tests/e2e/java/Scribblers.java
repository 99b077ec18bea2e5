import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/**
 * Usage: Scribblers LIBRARY ROUNDS. Has pages given back as fast as possible, while threads write to pages that are
 * often zero or equal to their file's. It prints how many writes were lost.
 */
public final class Scribblers {
  private static final int PAGE = 4096;
  private static final AtomicLong LOST = new AtomicLong();
  private static volatile boolean isOver;

  private static native void freeze(Class<?> whiteBox, ThreadGroup group);

  private static native int giveBack(boolean collects);

  private static native int scribbleNatively(byte[] array);

  private static int scribble(byte[] array) {
    int lost = 0;
    for (int index = 0; index < array.length; index += PAGE) {
      array[index] = 1;
    }
    Thread.yield();
    for (int index = 0; index < array.length; index += PAGE) {
      lost += 1 - array[index];
      array[index] = 0;
    }
    return lost;
  }

  private static int allocate() {
    Map<Integer, String> map = new TreeMap<>();
    for (int number = 0; number < 2000; number++) {
      map.put(number, Integer.toString(number));
    }
    return (int) map.entrySet().stream().filter(entry -> Integer.parseInt(entry.getValue()) != entry.getKey()).count();
  }

  private static Thread repeat(IntSupplier work) {
    Thread thread = new Thread(() -> {
      while (!isOver) {
        LOST.addAndGet(work.getAsInt());
        LockSupport.parkNanos(300_000);
      }
    });
    thread.start();
    return thread;
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    byte[] ofJava = new byte[64 * PAGE];
    byte[] ofNative = new byte[64 * PAGE];
    freeze(Class.forName("jdk.test.whitebox.WhiteBox"), Thread.currentThread().getThreadGroup());

    List<Thread> threads = new ArrayList<>();
    threads.add(repeat(() -> scribble(ofJava) + scribble(new byte[8 * PAGE])));
    threads.add(repeat(() -> scribbleNatively(ofNative)));
    threads.add(repeat(Scribblers::allocate));
    long dropped = 0;
    for (int round = 0; round < Integer.parseInt(args[1]); round++) {
      if (round % 20 == 0) {
        System.gc();
      }
      dropped += giveBack(round % 4 == 0);
    }
    isOver = true;
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("dropped some: " + (dropped > 1000) + ", lost: " + LOST);
  }
}
