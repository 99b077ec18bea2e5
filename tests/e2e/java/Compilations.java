import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Gives the JIT work. With -Xbatch, the counts of calls alone decide when a method is compiled. */
public final class Compilations {
  private Compilations() {}

  /** Each copy of this class is compiled anew, to many kilobytes. */
  public static final class Filler implements IntUnaryOperator {
    @Override
    public int applyAsInt(int number) {
      return many(number) + many(number + 1) + many(number + 2) + many(number + 3);
    }

    private static int many(int number) {
      return some(number) + some(number) + some(number) + some(number) + some(number);
    }

    private static int some(int number) {
      return one(number) + one(number) + one(number) + one(number) + one(number);
    }

    private static int one(int number) {
      return 1000 / number + 2000 % number;
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("fill")) {
      System.out.print(fillUntilCollection());
      return;
    }
    boolean callsJdk = arguments[0].equals("jdk");
    if (callsJdk) moveInBuffer(100);
    System.out.println(ProcessHandle.current().pid());
    System.in.read();
    int calls = Integer.parseInt(arguments[1]);
    System.out.println(callsJdk ? moveInBuffer(calls) : takeSteps(calls));
    System.in.read();
  }

  private static int moveInBuffer(int calls) {
    ByteBuffer buffer = ByteBuffer.allocate(calls);
    for (int place = 0; place < calls; place++) {
      buffer.position(place);
    }
    return buffer.remaining();
  }

  private static int takeSteps(int calls) {
    int sum = 0;
    for (int number = calls; number > 0; number--) {
      sum += step(number);
    }
    return sum;
  }

  private static int step(int number) {
    return number % 3 == 0 ? number / 3 : number + 1;
  }

  /** Returns by how many bytes the compiled code had grown when the first collection came. */
  private static long fillUntilCollection() throws Exception {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    long collections = count(collectors);
    long start = codeBytes();
    long most = start;
    try (InputStream file = Compilations.class.getResourceAsStream("Compilations$Filler.class")) {
      byte[] bytes = file.readAllBytes();
      while (count(collectors) == collections) {
        most = Math.max(most, codeBytes());
        Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        IntUnaryOperator filler = (IntUnaryOperator) copy.getConstructor().newInstance();
        for (int number = 1; number < 300; number++) {
          filler.applyAsInt(number);
        }
      }
    }
    return most - start;
  }

  private static long count(List<GarbageCollectorMXBean> collectors) {
    long count = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      count += collector.getCollectionCount();
    }
    return count;
  }

  private static long codeBytes() {
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      bytes += pool.getName().startsWith("Code") ? pool.getUsage().getUsed() : 0;
    }
    return bytes;
  }
}
