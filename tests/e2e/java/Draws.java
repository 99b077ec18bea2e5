import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/** Prints a value from each kind of generator. Preloading it uses them all in the template. */
public final class Draws {
  private static final SecureRandom KEPT_DRBG = secureRandom("DRBG");

  static {
    draws();
  }

  private Draws() {}

  public static void main(String[] arguments) {
    draws().forEach(System.out::println);
  }

  private static SecureRandom secureRandom(String algorithm) {
    try {
      return SecureRandom.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> draws() {
    List<Integer> deck = new ArrayList<>();
    for (int card = 0; card < 30; card++) {
      deck.add(card);
    }
    Collections.shuffle(deck);
    List<Object> values = new ArrayList<>(List.of(deck, Math.random(), StrictMath.random(), UUID.randomUUID(),
        ThreadLocalRandom.current().nextLong(), new SplittableRandom().nextLong(), KEPT_DRBG.nextLong()));
    for (String algorithm : List.of("DRBG", "SHA1PRNG", "NativePRNG", "NativePRNGNonBlocking")) {
      values.add(secureRandom(algorithm).nextLong());
    }
    for (String algorithm :
        List.of("L32X64MixRandom", "L128X256MixRandom", "Xoshiro256PlusPlus", "Xoroshiro128PlusPlus")) {
      values.add(RandomGenerator.of(algorithm).nextLong());
    }
    return values.stream().map(Object::toString).toList();
  }
}
