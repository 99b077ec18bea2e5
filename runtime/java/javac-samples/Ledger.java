import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/** A sample for javac's warm-up: generics, inference, lambdas and records. */
public final class Ledger<K extends Comparable<? super K>> implements Iterable<Ledger.Entry<K>> {
  enum Kind { INCOME, EXPENSE, TRANSFER }

  record Entry<K>(K account, Kind kind, BigDecimal amount, LocalDate day) {
    Entry {
      Objects.requireNonNull(account, "account");
    }

    BigDecimal signed() {
      return kind == Kind.EXPENSE ? amount.negate() : amount;
    }
  }

  @FunctionalInterface
  interface Rule<T> {
    boolean allows(T value) throws Exception;

    default Rule<T> and(Rule<? super T> other) {
      return value -> allows(value) && other.allows(value);
    }
  }

  private final List<Entry<K>> entries = new ArrayList<>();
  private final Map<K, Set<Kind>> kinds = new ConcurrentHashMap<>();

  synchronized Ledger<K> add(K account, Kind kind, long cents) {
    entries.add(new Entry<>(account, kind, BigDecimal.valueOf(cents, 2), LocalDate.EPOCH.plusDays(entries.size())));
    kinds.computeIfAbsent(account, unused -> EnumSet.noneOf(Kind.class)).add(kind);
    return this;
  }

  @Override
  public Iterator<Entry<K>> iterator() {
    return Collections.unmodifiableList(entries).iterator();
  }

  SortedMap<K, BigDecimal> balances() {
    return entries.stream().collect(Collectors.groupingBy(
        Entry::account, TreeMap::new, Collectors.reducing(BigDecimal.ZERO, Entry::signed, BigDecimal::add)));
  }

  <R> List<R> select(Predicate<? super Entry<K>> filter, Function<? super Entry<K>, ? extends R> view) {
    return entries.stream()
        .filter(filter)
        .sorted(Comparator.<Entry<K>, LocalDate>comparing(Entry::day).thenComparing(entry -> entry.amount().abs()))
        .map(view)
        .collect(Collectors.toList());
  }

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    var ledger = new Ledger<String>();
    IntStream.range(0, 100).forEach(i -> ledger.add("account" + i % 7, Kind.values()[i % 3], i * 125L));
    ExecutorService pool = Executors.newFixedThreadPool(2);
    try {
      Future<Optional<Map.Entry<String, BigDecimal>>> richest =
          pool.submit(() -> ledger.balances().entrySet().stream().max(Map.Entry.comparingByValue()));
      richest.get().ifPresent(entry -> System.out.printf("%s has %s%n", entry.getKey(), entry.getValue()));
      CompletableFuture.supplyAsync(() -> ledger.select(entry -> entry.kind() != Kind.TRANSFER, Entry::day), pool)
          .thenApply(days -> days.stream().map(String::valueOf).distinct().collect(Collectors.joining(", ")))
          .thenAccept(System.out::println)
          .join();
    } finally {
      pool.shutdown();
    }
    double mean = Stream.of(arguments).mapToInt(String::length).average().orElse(0);
    for (Entry<String> entry : ledger) {
      assert entry.amount().doubleValue() >= mean : entry;
    }
  }
}
