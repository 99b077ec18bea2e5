package prepared;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

public final class Lambdas {
  private static int secret = 7;

  private static final class Nested {
    private static int twice(int number) {
      return 2 * number;
    }

    static Supplier<Integer> reader() {
      return () -> secret;
    }
  }

  interface Noisy {
    List<StackTraceElement> TRACE = List.of(new Throwable().getStackTrace()).subList(0, 5);

    void run();

    default void runTwice() {}
  }

  private static Supplier<String> constant() {
    return () -> "constant";
  }

  private static void describe(Object lambda) {
    Class<?> type = lambda.getClass();
    Facts.print(type.getName(), type.isHidden(), type.getNestHost(), type.getInterfaces(),
        type.getDeclaredFields().length, type.getClassLoader() == Lambdas.class.getClassLoader(),
        type.getModule() == Lambdas.class.getModule(),
        type.getProtectionDomain() == Lambdas.class.getProtectionDomain());
  }

  /** JDK 17 numbers the classes of lambdas as it links them. */
  private static int numberOf(Object lambda) {
    return Integer.parseInt(lambda.getClass().getName().replaceAll(".*Lambda\\$?(\\d*)/.*", "0$1"));
  }

  public static void identities() {
    ToIntFunction<String> one = String::length;
    ToIntFunction<String> other = String::length;
    long factor = secret;
    LongBinaryOperator capturing = (left, right) -> left * factor + right;
    IntFunction<Integer> ofNestmate = Nested::twice;
    Function<Integer, List<String>> constructor = ArrayList::new;
    Facts.print(constant() == constant(), one.getClass() == other.getClass(), capturing.applyAsLong(2, 1),
        ofNestmate.apply(4), constructor.apply(1), Nested.reader().get());
    List.of(constant(), one, other, capturing, ofNestmate, constructor, Nested.reader()).forEach(Lambdas::describe);
    Facts.attempt(() -> one.applyAsInt(null));
    Facts.print("a" + factor + 'b' + 1.5 + secret + null);
  }

  /** Linking a lambda loads the classes in its types, even if it is never called. */
  public static void withOwnTypes() {
    Function<Account, Integer> unused = account -> 0;
    Facts.print("linked");
    Function<Account, String> owner = Account::owner;
    Supplier<Account> opener = Account::new;
    Fee fee = amount -> amount / 10;
    Facts.attempt(() -> List.of(owner.apply(opener.get()), fee.of(50), fee.label()));
    Facts.print(numberOf(opener) - numberOf(owner), numberOf(fee) - numberOf(opener));
    describe(unused);
    describe(fee);
  }

  public static void withInitializer() {
    Noisy noisy = () -> {};
    Facts.print(Noisy.TRACE, noisy != null);
  }

  private static Runnable contended() {
    return () -> {};
  }

  public static void inThreads() throws InterruptedException {
    Phaser start = new Phaser(8);
    var instances = ConcurrentHashMap.newKeySet();
    List<Thread> threads = new ArrayList<>();
    while (threads.size() < start.getRegisteredParties()) {
      threads.add(new Thread(() -> {
        start.arriveAndAwaitAdvance();
        contended().run();
        instances.add(contended());
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    Facts.print(instances.size());
  }

  public static void countClasses() {
    var classes = ManagementFactory.getClassLoadingMXBean();
    Runnable first = () -> {};
    long before = classes.getTotalLoadedClassCount();
    Runnable second = () -> {};
    long generated = classes.getTotalLoadedClassCount() - before;
    Facts.print("generated", generated, first != second);
  }
}
