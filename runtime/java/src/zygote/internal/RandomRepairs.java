package zygote.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import zygote.internal.Internals.Call;
import zygote.internal.Internals.Slot;

/**
 * Reseeds the JDK's random generators, so that two children of one template do not draw the same numbers. The JIT
 * copies constant references into compiled code, so these repairs change the existing objects instead of replacing
 * them.
 */
final class RandomRepairs {
  private static final List<String> SPLITTABLE_GENERATORS =
      List.of("L32X64MixRandom", "L64X128MixRandom", "L64X128StarStarRandom", "L64X256MixRandom", "L64X1024MixRandom",
          "L128X128MixRandom", "L128X256MixRandom", "L128X1024MixRandom", "Xoroshiro128PlusPlus");

  private RandomRepairs() {}

  /** Reseeds the generators of Math, StrictMath and Collections. Each is null until its class first needs it. */
  static Runnable sharedRandoms() {
    List<Slot> fields =
        List.of(Internals.of("java.lang.Math$RandomNumberGeneratorHolder").field("randomNumberGenerator"),
            Internals.of("java.lang.StrictMath$RandomNumberGeneratorHolder").field("randomNumberGenerator"),
            Internals.of("java.util.Collections").field("r"));
    return () -> {
      for (Slot field : fields) {
        if (field.get(null) instanceof Random random) {
          random.setSeed(Host.seed());
        }
      }
    };
  }

  static Runnable threadLocalRandom() {
    Internals generator = Internals.of("java.util.concurrent.ThreadLocalRandom");
    Slot seeder = generator.field("seeder");
    Internals thread = Internals.of("java.lang.Thread");
    Slot seed = thread.field("threadLocalRandomSeed");
    Slot secondarySeed = thread.field("threadLocalRandomSecondarySeed");
    List<Object> virtualThreads = virtualThreadsAtFreeze();
    return () -> {
      if (generator.isInitialized()) {
        ((AtomicLong) seeder.get(null)).set(Host.seed());
        List<Object> threads = new ArrayList<>(ThreadAudit.liveThreads());
        threads.addAll(virtualThreads);
        for (Object each : threads) {
          seed.set(each, Host.seed());
          secondarySeed.set(each, 0); // Zero makes the JDK draw a new value from the seeder at the next use.
        }
      }
    };
  }

  private static List<Object> virtualThreadsAtFreeze() {
    if (!Release.HAS_VIRTUAL_THREADS) {
      return List.of();
    }
    Internals thread = Internals.of("java.lang.VirtualThread");
    return thread.isInitialized() ? List.of(Host.instancesOf(thread.type)) : List.of();
  }

  static Runnable generatorSeeds() {
    List<Slot> sources = new ArrayList<>(List.of(Internals.of("java.util.SplittableRandom").field("defaultGen"),
        Internals.of("java.util.Random").field("seedUniquifier")));
    if (Internals.mayUse(Release.GENERATOR_MODULE)) {
      for (String name : SPLITTABLE_GENERATORS) {
        sources.add(Internals.of(Release.GENERATOR_PACKAGE + "." + name).field("defaultGen"));
      }
      sources.add(Internals.of(Release.GENERATOR_PACKAGE + ".Xoshiro256PlusPlus").field("DEFAULT_GEN"));
    }
    return () -> {
      for (Slot source : sources) {
        if (source.get(null) instanceof AtomicLong next) {
          next.set(Host.seed());
        }
      }
    };
  }

  /**
   * NativePRNG buffers random bytes from the kernel, and mixes them with a generator that it seeds only once. This
   * repair discards both the buffer and that generator.
   */
  static Runnable nativePrng() {
    String name = "sun.security.provider.NativePRNG";
    List<Slot> instances = new ArrayList<>();
    for (String variant : List.of("", "$Blocking", "$NonBlocking")) {
      instances.add(Internals.of(name + variant).field("INSTANCE"));
    }
    Internals source = Internals.of(name + "$RandomIO");
    Slot buffered = source.field("buffered");
    Slot mixer = source.field("mixRandom");
    return () -> {
      for (Slot instance : instances) {
        Object each = instance.get(null);
        if (each != null) {
          buffered.set(each, 0);
          mixer.set(each, null);
        }
      }
    };
  }

  /**
   * Reseeds the instances of DRBG and SHA1PRNG, which keep their state in the heap. Each of the two algorithms takes
   * its seeds from a private instance of its own kind, the seeder. If the seeder was never created, then the program
   * gave every instance its seed, and those instances are left as they are.
   */
  static Runnable secureRandoms() {
    Internals drbg = Internals.of("sun.security.provider.AbstractDrbg");
    Slot isInstantiated = drbg.field("instantiated");
    Call reseed = drbg.method("reseedAlgorithm", byte[].class, byte[].class);
    Internals sha1 = Internals.of("sun.security.provider.SecureRandom");
    Slot state = sha1.field("state");
    Call addSeed = sha1.method("engineSetSeed", byte[].class);
    List<Object> drbgs = instancesAtFreeze(drbg);
    List<Object> sha1s = instancesAtFreeze(sha1);
    return () -> {
      for (Object each : drbgs) {
        if ((Boolean) isInstantiated.get(each)) {
          reseed.invoke(each, entropyFor(each), null);
        }
      }
      for (Object each : sha1s) {
        if (state.get(each) != null) {
          addSeed.invoke(each, (Object) Host.entropy(32));
        }
      }
    };
  }

  private static List<Object> instancesAtFreeze(Internals generator) {
    boolean hasSeeder = Internals.of(generator.type.getName() + "$SeederHolder").isInitialized();
    return hasSeeder ? List.of(Host.instancesOf(generator.type)) : List.of();
  }

  /**
   * Returns minLength random bytes. CTR_DRBG without a derivation function needs exactly that many, and the other
   * mechanisms need at least that many.
   */
  private static byte[] entropyFor(Object drbg) {
    return Host.entropy((Integer) Internals.of("sun.security.provider.AbstractDrbg").field("minLength").get(drbg));
  }
}
