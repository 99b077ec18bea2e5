package zygote.internal;

import java.io.File;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import zygote.jni.CalledByNative;

/**
 * Follows the class loaders that an app creates. It records their classes for the profile, and matches them with the
 * template's {@link DonorLoader}s. It keeps none of them from being collected.
 *
 * <p>This code and all that it calls use no lambda, because JDK 17 numbers the classes of lambdas.
 */
final class CustomLoaders {
  /** Later loaders are neither recorded nor matched. */
  private static final int MOST_LOADERS = 1000;

  private static final Map<String, Offer> OFFERS = new HashMap<>();
  private static final List<Offer> ALL_OFFERS = new ArrayList<>();
  private static final Set<String> AWAITED_LOADER_CLASSES = new HashSet<>();
  private static final Map<Integer, Known> KNOWN = new ConcurrentHashMap<>(); // by identity hash
  private static volatile boolean isRecording;

  private static final class Offer {
    final List<String> jars;
    final Set<String> keysOfImports;
    final WeakReference<DonorLoader> donor;
    DonorLoader untaken; // Once the donor has an heir, it lives only as long as that one.
    boolean isTaken;

    Offer(LoaderProfile profile, DonorLoader donor) {
      jars = profile.jars;
      keysOfImports = new HashSet<>(profile.imports.values());
      this.donor = new WeakReference<>(donor);
      untaken = donor;
    }
  }

  /** A loader that has defined a class. It may have no offer, and no record. */
  private static final class Known extends WeakReference<ClassLoader> {
    final Offer offer;
    final LoaderRecord record;

    Known(ClassLoader loader, Offer offer, LoaderRecord record) {
      super(loader);
      this.offer = offer;
      this.record = record;
    }
  }

  private CustomLoaders() {}

  static void offer(LoaderProfile profile, DonorLoader donor) {
    Offer offer = new Offer(profile, donor);
    OFFERS.put(profile.key, offer);
    ALL_OFFERS.add(offer);
    AWAITED_LOADER_CLASSES.add(LoaderIdentity.loaderClassIn(profile.key));
  }

  @CalledByNative
  static void startRecording() {
    isRecording = true;
  }

  /** Returns the preloaded class that the loader is about to define, or null. The name and the file may be null. */
  static Class<?> take(ClassLoader loader, String name, ClassFile file) {
    Known known = isOfInterest(loader) ? meet(loader, name) : null;
    if (known == null || file == null) {
      return null;
    }
    DonorLoader donor = known.offer == null ? null : known.offer.donor.get();
    boolean isOffered = donor != null && donor.has(name);
    String digest = isOffered || known.record != null ? file.digest() : null;
    if (known.record != null) {
      known.record.add(name, digest, file.domain());
    }
    return isOffered ? donor.give(name, digest, file.domain()) : null;
  }

  /** Call this before the JVM really defines a class, in any loader, since an heir might get it from that one. */
  static void beforeRealDefinition(String name) {
    for (Offer offer : ALL_OFFERS) {
      DonorLoader donor = offer.donor.get();
      if (donor != null && donor.isAssumed(name) && !withdraw(offer)) {
        donor.forgetReferencesTo(name);
        AheadOfTime.discard();
      }
    }
  }

  static void afterRealDefinition(ClassLoader loader, Class<?> type) {
    DonorLoader donor = donorOf(loader);
    if (donor != null) {
      donor.checkReplacement(type);
    }
  }

  /** Returns null unless the loader has taken an offer. */
  static DonorLoader donorOf(ClassLoader loader) {
    Known known = ALL_OFFERS.isEmpty() || !isOfInterest(loader) ? null : find(loader);
    return known == null || known.offer == null ? null : known.offer.donor.get();
  }

  /** Returns false if it is too late. */
  private static synchronized boolean withdraw(Offer offer) {
    offer.untaken = null;
    return !offer.isTaken;
  }

  private static boolean isOfInterest(ClassLoader loader) {
    if (loader == null) {
      return false;
    }
    String type = loader.getClass().getName();
    return isRecording ? !type.startsWith("jdk.internal.") : AWAITED_LOADER_CLASSES.contains(type);
  }

  private static Known find(ClassLoader loader) {
    Known known = KNOWN.get(System.identityHashCode(loader));
    return known != null && known.refersTo(loader) ? known : null;
  }

  /** A loader's other threads wait here until it is settled whether the loader takes an offer. */
  private static Known meet(ClassLoader loader, String firstClass) {
    Known known = find(loader);
    if (known != null || KNOWN.size() >= MOST_LOADERS) {
      return known;
    }
    synchronized (CustomLoaders.class) {
      if (!KNOWN.containsKey(System.identityHashCode(loader)) && KNOWN.size() < MOST_LOADERS) {
        LoaderIdentity identity = new LoaderIdentity(loader, String.valueOf(firstClass));
        LoaderRecord record = isRecording ? new LoaderRecord(identity.key) : null;
        KNOWN.put(System.identityHashCode(loader), new Known(loader, takeOffer(loader, identity), record));
      }
      return find(loader);
    }
  }

  private static Offer takeOffer(ClassLoader loader, LoaderIdentity identity) {
    Offer offer = OFFERS.get(identity.key);
    if (offer == null || offer.untaken == null || Template.hasSecurityManager() || !hasItsJars(offer, identity)
        || isShadowed(offer, identity) || !offer.untaken.chooseHeir(loader)) {
      return null;
    }
    offer.untaken = null;
    offer.isTaken = true;
    return offer;
  }

  /**
   * The verifier has looked at other classes than the one that it verified, and would fail if one were missing now. The
   * key covers a loader's own URLs. Any other jar must be on an ancestor's path, or the app must have opened it.
   */
  private static boolean hasItsJars(Offer offer, LoaderIdentity identity) {
    Set<String> needed = new HashSet<>(identity.hasOwnJars ? List.of() : offer.jars);
    for (String key : offer.keysOfImports) {
      Offer other = OFFERS.get(key);
      if (other != null && !other.isTaken) {
        needed.addAll(other.jars);
      }
    }
    if (!needed.isEmpty()) {
      needed.removeAll(new HashSet<>(identity.searchedJars()));
    }
    return needed.isEmpty() || List.of(openedJars()).containsAll(needed);
  }

  private static boolean isShadowed(Offer offer, LoaderIdentity identity) {
    for (File folder : identity.folders) {
      if (offer.untaken.isShadowedIn(folder, "")) {
        return true;
      }
    }
    return false;
  }

  /** Finding a loader's jars takes permissions, so with a security manager this returns none. */
  @CalledByNative
  static ClassLoader[] knownLoaders() {
    List<ClassLoader> loaders = new ArrayList<>();
    for (Known known : KNOWN.values()) {
      ClassLoader loader = known.get();
      if (loader != null && known.record != null && !Template.hasSecurityManager()) {
        loaders.add(loader);
      }
    }
    return loaders.toArray(new ClassLoader[0]);
  }

  /** Returns null for a loader that has not been recorded. */
  @CalledByNative
  static LoaderRecord recordOf(ClassLoader loader) {
    Known known = find(loader);
    return known == null ? null : known.record;
  }

  /** Returns the canonical paths of the jars that the app has opened, in any way. */
  static native String[] openedJars();
}
