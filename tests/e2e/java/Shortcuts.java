import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;

/** Shows the effects of the template's optimizations. The first argument says what to do. */
public final class Shortcuts {
  private static volatile byte[] lastBlock;

  private Shortcuts() {}

  /** A class to preload, which leaves garbage. */
  static final class Garbage {
    static {
      allocateMebibytes(64);
    }
  }

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "allocate" -> allocateMebibytes(Integer.parseInt(arguments[1]));
      case "malloc" -> System.out.print(countPagesOfSmallBlocks());
      case "read" -> {
        System.out.println(ProcessHandle.current().pid());
        System.in.read();
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void allocateMebibytes(int count) {
    for (int i = 0; i < count * 16; i++) {
      lastBlock = new byte[64 << 10];
    }
  }

  private static long callUnsafe(String name, long argument) throws ReflectiveOperationException {
    Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
    Field instance = unsafeClass.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return unsafeClass.getMethod(name, long.class).invoke(instance.get(null), argument) instanceof Long result ? result :
        0;
    }

    /** Leaves four holes of 48 bytes on each of about 5,000 pages of malloc's. */
    static final class Holes {
      static {
        try {
          long[] blocks = new long[20_000];
          for (int i = 0; i < blocks.length; i++) {
            blocks[i] = callUnsafe("allocateMemory", 40);
            callUnsafe("allocateMemory", 1000);
          }
          for (long block : blocks) {
            callUnsafe("freeMemory", block);
          }
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException(e);
        }
      }
    }

    /** Asks malloc for 1,000 blocks that take 48 bytes each, and so would fit on 12 or 13 pages. */
    private static int countPagesOfSmallBlocks() throws ReflectiveOperationException {
      Set<Long> pages = new HashSet<>();
      for (int i = 0; i < 1000; i++) {
        pages.add(callUnsafe("allocateMemory", 40) / 4096);
      }
      return pages.size();
    }
  }
