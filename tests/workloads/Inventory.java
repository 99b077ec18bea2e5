import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

public class Inventory {
  private final Map<String, Integer> stock = new TreeMap<>();

  void receive(String part, int count) {
    if (count <= 0) {
      throw new IllegalArgumentException("cannot receive " + count + " of " + part);
    }
    stock.merge(part, count, Integer::sum);
  }

  List<String> scarce(int threshold) {
    return stock.keySet().stream().filter(part -> stock.get(part) < threshold).collect(Collectors.toList());
  }

  public static void main(String[] args) {
    Inventory inventory = new Inventory();
    for (String part : List.of("bolt", "nut", "bolt", "washer")) {
      inventory.receive(part, part.length());
    }
    System.out.println(inventory.stock + " scarce: " + inventory.scarce(5));
  }
}
