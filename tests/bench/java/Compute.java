import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Repeats a unit of work for the given seconds, then prints the unit's result and how many were done. */
public final class Compute {
  private static final int SIZE = 100_000;

  /** Arithmetic, sorting and short-lived objects, so that both the compiler and the collector matter. */
  private static long unit() {
    long[] numbers = new SplittableRandom(1).longs(SIZE).toArray();
    Arrays.sort(numbers);
    Map<String, Long> sums = new HashMap<>();
    for (long number : numbers) {
      sums.merge(Long.toString(number >>> 52, 36), number, Long::sum);
    }
    return sums.hashCode();
  }

  public static void main(String[] args) {
    long end = System.nanoTime() + Duration.ofSeconds(Long.parseLong(args[0])).toNanos();
    long result = unit();
    int units = 1;
    for (; System.nanoTime() < end; units++) {
      if (unit() != result) {
        throw new AssertionError("unit " + units + " gave another result");
      }
    }
    System.out.println(result + " " + units);
  }
}
