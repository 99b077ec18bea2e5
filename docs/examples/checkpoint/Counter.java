import java.util.stream.LongStream;
import jdk.crac.CheckpointException;
import jdk.crac.Core;
import jdk.crac.RestoreException;

/** Does its slow start once, and takes a checkpoint. Each restore goes on from there. */
public final class Counter {
  public static void main(String[] args) throws CheckpointException, RestoreException {
    long primes = LongStream.range(2, 1_000_000).filter(Counter::isPrime).count();
    System.out.println("started");
    Core.checkpointRestore();
    System.out.println("hello, " + System.getenv("NAME") + ": there are " + primes + " primes below a million");
  }

  private static boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return true;
  }
}
