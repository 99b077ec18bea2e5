package zygote.internal;

import java.io.File;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import jdk.internal.misc.Unsafe;

/**
 * Holds classes for a class loader that the program will create, its heir. The heir finds and reads each class file as
 * usual. When it then asks the JVM to define the class, it gets ours, if that was made from the same bytes and the same
 * supertypes.
 */
final class DonorLoader extends ClassLoader {
  private enum State { WAITING, GIVEN, REPLACED }

  private static final class Gift {
    final Class<?> type;
    final String digest;
    final Class<?>[] supertypes;
    final boolean isSeenByCompiler;
    final Class<?>[] loadedByVerifier;
    volatile State state = State.WAITING;

    Gift(Class<?> type, String digest, boolean isSeenByCompiler, Class<?>[] loadedByVerifier) {
      this.loadedByVerifier = loadedByVerifier;
      this.type = type;
      this.digest = digest;
      this.isSeenByCompiler = isSeenByCompiler;
      // The JVM loads a class's interfaces before its superclass.
      Class<?>[] interfaces = type.getInterfaces();
      supertypes = Arrays.copyOf(interfaces, interfaces.length + 1);
      supertypes[interfaces.length] = type.isInterface() ? Object.class : type.getSuperclass();
    }
  }

  final ReadyLambdas lambdas = new ReadyLambdas();

  private final Map<String, Gift> gifts = new HashMap<>();
  private final Set<String> packages = new HashSet<>(); // This has the parents of each package too.
  private Function<String, Class<?>> finder;
  private int number;
  private List<Class<?>> resolved;
  private ClassLoader heir;

  /** The template's own look-ups go to {@code finder}, which may return null. */
  DonorLoader(Function<String, Class<?>> finder) {
    super(null);
    this.finder = finder;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> found = finder.apply(name);
    if (found == null) {
      throw new ClassNotFoundException(name);
    }
    return found;
  }

  /** {@code loadedByVerifier} are those of this loader's classes that the JVM needed in order to link the class. */
  void add(Class<?> type, String digest, boolean isSeenByCompiler, Set<Class<?>> loadedByVerifier) {
    gifts.put(type.getName(), new Gift(type, digest, isSeenByCompiler, loadedByVerifier.toArray(new Class<?>[ 0 ])));
    for (String name = type.getName(); name.contains(".");) {
      name = name.substring(0, name.lastIndexOf('.'));
      packages.add(name);
    }
  }

  /** From now on this loader finds only the given classes, which are those that the constants of its own may name. */
  void seal(List<Class<?>> resolvedClasses) {
    finder = null;
    number = LoaderData.detachClasses(this);
    resolved = resolvedClasses;
    enterResolvedClasses(this);
  }

  private void enterResolvedClasses(ClassLoader loader) {
    for (Class<?> type : resolved) {
      LoaderData.enter(LoaderData.of(loader), type);
    }
  }

  /** Call this before the loader defines its first class. Returns false if it is too late. */
  boolean chooseHeir(ClassLoader loader) {
    enterResolvedClasses(loader);
    heir = LoaderData.giveClasses(number, this, loader) ? loader : null;
    if (heir != null) {
      CloseWatch.install(heir, this);
    }
    return heir != null;
  }

  /** Returns whether the folder has a class of the same name as one of ours. Its path is that of {@code prefix}. */
  boolean isShadowedIn(File folder, String prefix) {
    String[] files = folder.list();
    for (String file : files == null ? new String[0] : files) {
      String name = prefix.concat(file);
      if (name.endsWith(".class") ? gifts.containsKey(name.substring(0, name.lastIndexOf('.')))
                                  : packages.contains(name) && isShadowedIn(new File(folder, file), name.concat("."))) {
        return true;
      }
    }
    return false;
  }

  boolean has(String name) {
    return gifts.containsKey(name);
  }

  /** Returns whether prepared code takes the name for a class that the heir has not been given. */
  boolean isAssumed(String name) {
    Gift gift = gifts.get(name);
    return gift != null && gift.isSeenByCompiler && gift.state != State.GIVEN;
  }

  /** Does nothing if the heir has been given the class of this name. */
  void forgetReferencesTo(String name) {
    if (isAssumed(name)) {
      Gift gift = gifts.get(name);
      synchronized (gift) {
        if (gift.state != State.GIVEN) {
          References.forget(gift.type);
        }
      }
    }
  }

  /**
   * Defines our class of this name in the heir. If the result is null, the JVM must define the class itself. It then
   * runs into any error that we have met, and throws it with the same stack trace as under java.
   */
  Class<?> give(String name, String digest, ProtectionDomain domain) {
    Gift gift = gifts.get(name);
    boolean fits = gift.digest.equals(digest) && !Agents.mayTransform(name) && hasSameSupertypes(gift);
    synchronized (gift) {
      if (gift.state == State.WAITING && !fits) {
        gift.state = State.REPLACED;
      }
      return define(gift, domain) ? gift.type : null;
    }
  }

  private boolean define(Gift gift, ProtectionDomain domain) {
    synchronized (gift) {
      if (gift.state != State.WAITING) {
        return false;
      }
      gift.state = State.REPLACED;
      try {
        if (AheadOfTime.loadedClass(heir, gift.type.getName()) == null) {
          LoaderData.define(gift.type, heir, domain);
          gift.state = State.GIVEN;
        }
      } catch (LinkageError violatedConstraint) {
        return false;
      }
      return gift.state == State.GIVEN;
    }
  }

  /**
   * Under java, a program can go on using these classes after it has closed their loader, because they are loaded
   * already. The heir cannot be asked for them now, since it holds a lock that its other threads may be waiting for.
   */
  void giveWhatVerifierLoaded() {
    for (Gift gift : gifts.values()) {
      if (gift.state == State.GIVEN && !Unsafe.getUnsafe().shouldBeInitialized(gift.type)) {
        for (Class<?> type : gift.loadedByVerifier) {
          giveUnasked(type, LoaderData.domainOf(gift.type));
        }
      }
    }
  }

  /** Returns whether the class, which may be another loader's, is now in use. */
  private boolean giveUnasked(Class<?> type, ProtectionDomain domain) {
    Gift gift = gifts.get(type.getName());
    if (gift == null || gift.type != type) {
      return type.getModule().isNamed() || AheadOfTime.loadedClass(type.getClassLoader(), type.getName()) == type;
    }
    if (gift.state == State.WAITING && !Agents.mayTransform(type.getName())) {
      for (Class<?> supertype : gift.supertypes) {
        if (!giveUnasked(supertype, domain)) {
          return false;
        }
      }
      define(gift, domain);
    }
    return gift.state == State.GIVEN;
  }

  /**
   * Call this when the JVM has really defined a class in the heir. If it replaces one of ours and has lost a
   * superclass, the verifier's verdict on our classes no longer holds, and running them could corrupt memory.
   */
  void checkReplacement(Class<?> type) {
    Gift replaced = gifts.get(type.getName());
    if (replaced == null || keepsSuperclasses(replaced.type, type)) {
      return;
    }
    for (Gift gift : gifts.values()) {
      synchronized (gift) {
        if (!Arrays.asList(gift.loadedByVerifier).contains(replaced.type)) {
          continue;
        }
        if (gift.state == State.GIVEN) {
          throw new VerifyError(
              String.join(" ", gift.type.getName(), "was verified with other superclasses of", type.getName()));
        }
        gift.state = State.REPLACED;
      }
    }
  }

  private static boolean keepsSuperclasses(Class<?> old, Class<?> replacement) {
    Class<?> sought = old.getSuperclass();
    for (Class<?> each = replacement; each != null && sought != null; each = each.getSuperclass()) {
      sought = each.getName().equals(sought.getName()) ? sought.getSuperclass() : sought;
    }
    return sought == null && old.isInterface() == replacement.isInterface();
  }

  private boolean hasSameSupertypes(Gift gift) {
    try {
      for (Class<?> supertype : gift.supertypes) {
        if (Class.forName(supertype.getName(), false, heir) != supertype) {
          return false;
        }
      }
      return true;
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      return false;
    }
  }
}
