import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PricesTest {
  @Test
  public void addsTax() {
    assertEquals(120, Prices.withTax(100));
  }
}
