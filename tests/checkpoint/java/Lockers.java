import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;
import jdk.crac.Core;

/** Takes its checkpoint while its threads spend most of their time in places where they must not be suspended. */
public final class Lockers {
  private static void holdProperties() {
    synchronized (System.getProperties()) {
      LockSupport.parkNanos(5_000_000);
    }
    LockSupport.parkNanos(100_000);
  }

  private static void compress() {
    Deflater deflater = new Deflater();
    deflater.setInput(new byte[20_000]);
    deflater.deflate(new byte[100]);
    deflater.end();
  }

  public static void main(String[] args) throws Exception {
    Runnable link = () -> MethodType.methodType(int.class, String.class);
    for (Runnable work : List.<Runnable>of(Lockers::holdProperties, Lockers::compress, Lockers::compress, link, link)) {
      Thread thread = new Thread(() -> {
        for (;;) {
          work.run();
        }
      });
      thread.setDaemon(true);
      thread.start();
    }
    Core.checkpointRestore();
    System.out.println(System.getProperty("colour"));
  }
}
