import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableRangeMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Map;

/** Alarm rules on Guava's event bus, caches and collections. Each request parses an event and classifies it. */
public final class RulesService {
  private static final ImmutableRangeMap<Integer, String> LEVELS = ImmutableRangeMap.<Integer, String>builder()
                                                                       .put(Range.lessThan(70), "normal")
                                                                       .put(Range.closedOpen(70, 90), "warning")
                                                                       .put(Range.atLeast(90), "alarm")
                                                                       .build();

  private final LoadingCache<String, String> deviceIds = CacheBuilder.newBuilder().maximumSize(200).build(
      CacheLoader.from(name -> Hashing.murmur3_128().hashString(name, UTF_8).toString()));
  private final Multiset<String> counts = ConcurrentHashMultiset.create();

  @Subscribe
  public void classify(String event) {
    Map<String, String> fields = Splitter.on(';').trimResults().withKeyValueSeparator('=').split(event);
    String level = LEVELS.get(Integer.parseInt(fields.get("heat")));
    counts.add(level + " in group " + deviceIds.getUnchecked(fields.get("device")).charAt(0));
  }

  public static void main(String[] args) throws IOException {
    RulesService rules = new RulesService();
    EventBus bus = new EventBus();
    bus.register(rules);
    Endpoint.serve(args, number -> {
      int before = rules.counts.size();
      bus.post("device=pump-" + number % 300 + "; heat=" + number % 100);
      Requests.expect(before + 1, rules.counts.size());
    });
  }
}
