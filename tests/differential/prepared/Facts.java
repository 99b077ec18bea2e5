package prepared;

import java.util.Arrays;
import java.util.concurrent.Callable;

final class Facts {
  private Facts() {}

  /** Leaves out addresses, hash codes and the numbers of lambdas, which also count those that the JDK has used. */
  static void print(Object... facts) {
    System.out.println(Arrays.deepToString(facts).replaceAll("((\\$\\d+)?/0x|@)\\p{XDigit}+", ""));
  }

  static void attempt(Callable<?> action) {
    try {
      print(action.call());
    } catch (Exception | LinkageError e) {
      print(e, e.getCause(), e.getStackTrace()[0]);
    }
  }
}
