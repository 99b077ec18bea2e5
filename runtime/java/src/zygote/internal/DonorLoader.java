package zygote.internal;

import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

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
    volatile State state = State.WAITING;

    Gift(Class<?> type, String digest, boolean isSeenByCompiler) {
      this.type = type;
      this.digest = digest;
      this.isSeenByCompiler = isSeenByCompiler;
      // The JVM loads a class's interfaces before its superclass.
      Class<?>[] interfaces = type.getInterfaces();
      supertypes = Arrays.copyOf(interfaces, interfaces.length + 1);
      supertypes[interfaces.length] = type.isInterface() ? Object.class : type.getSuperclass();
    }
  }

  private final Map<String, Gift> gifts = new HashMap<>();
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

  void add(Class<?> type, String digest, boolean isSeenByCompiler) {
    gifts.put(type.getName(), new Gift(type, digest, isSeenByCompiler));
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
    return heir != null;
  }

  boolean has(String name) {
    return gifts.containsKey(name);
  }

  /** Returns whether compiled code takes the name for a class that the heir has not been given. */
  boolean isAssumed(String name) {
    Gift gift = gifts.get(name);
    return gift != null && gift.isSeenByCompiler && gift.state != State.GIVEN;
  }

  /**
   * Defines our class of this name in the heir. If the result is null, the JVM must define the class itself. It then
   * runs into any error that we have met, and throws it with the same stack trace as under java.
   */
  Class<?> give(String name, String digest, ProtectionDomain domain) {
    Gift gift = gifts.get(name);
    boolean fits = gift.digest.equals(digest) && !Agents.mayTransform(name) && hasSameSupertypes(gift);
    synchronized (gift) {
      if (gift.state != State.WAITING) {
        return null;
      }
      gift.state = State.REPLACED;
      if (!fits || AheadOfTime.loadedClass(heir, name) != null) {
        return null;
      }
      try {
        LoaderData.define(gift.type, heir, domain);
      } catch (LinkageError violatedConstraint) {
        return null;
      }
      gift.state = State.GIVEN;
      return gift.type;
    }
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
