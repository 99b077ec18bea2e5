package zygote.internal;

import java.util.LinkedHashSet;
import java.util.Set;
import zygote.internal.Internals.Call;

/** Loads the profile and the preload list into the template. The methods that take names return how many they found. */
final class Preloader {
  private static final int LONGEST_CHAIN = 16; // The causes of an exception may form a cycle.

  private static final Call FIELDS = Internals.of("java.lang.Class").method("getDeclaredFields0", boolean.class);
  private static final Set<Class<?>> LINKED = new LinkedHashSet<>();

  private Preloader() {}

  /**
   * Loads and links the classes, but runs none of their code. Failures are ignored. The JVM does not remember them, so
   * a child that needs the class gets the same error as under java.
   */
  static int loadAndLink(String[] names, ClassLoader loader) {
    int found = 0;
    for (String name : names) {
      try {
        Class<?> loaded = Class.forName(name, false, loader);
        found++;
        if (link(loaded) && !loaded.isArray()) {
          LINKED.add(loaded);
        }
      } catch (ClassNotFoundException | LinkageError | SecurityException e) {
        // The class is in a part of the class path that only children have, or it no longer exists.
      }
    }
    return found;
  }

  /**
   * Asking for the public fields makes the JVM verify and link the class. Asking for the methods would also resolve the
   * constants that name their exception classes, and through those a child could reach a class that is still hidden.
   */
  static boolean link(Class<?> type) {
    try {
      FIELDS.invoke(type, true);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  /** Returns a loader that finds those classes of the JDK and the class path that are loaded already. */
  static ClassLoader finderOfLoadedClasses() {
    return new ClassLoader(null) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> ofApp = AheadOfTime.loadedClass(getSystemClassLoader(), name);
        Class<?> type = ofApp != null ? ofApp : AheadOfTime.loadedClass(null, name);
        if (type == null) {
          throw new ClassNotFoundException(name);
        }
        return type;
      }
    };
  }

  /** Returns the classes that {@link #loadAndLink} has linked. */
  static Set<Class<?>> linkedClasses() {
    return LINKED;
  }

  /**
   * Initializes the classes of the preload list. If an initializer fails, so does the boot, with one exception: a
   * stand-in goes on if the initializer failed because another class is missing. Only the apps that use the class then
   * fail, as they would under java.
   */
  static int initialize(String[] names, boolean isStandIn) {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    int found = 0;
    for (String name : names) {
      try {
        Class.forName(name, false, loader);
      } catch (ClassNotFoundException | NoClassDefFoundError e) {
        // A list that was recorded from a run names the classes of lambdas, which no class loader can find.
        if (!name.contains("$$Lambda")) {
          Host.log("preload: class " + name + " not found" + (e instanceof Error ? ": " + e : ""));
        }
        continue;
      } catch (LinkageError e) {
        throw NotForkableException.withTrace("cannot preload " + name, e);
      }
      try {
        Class.forName(name, true, loader);
        found++;
      } catch (ClassNotFoundException | Error e) {
        if (!isStandIn || !missesClass(e)) {
          throw NotForkableException.withTrace("the initializer of " + name + " failed", e);
        }
        Host.log("preload: going on without " + name + ", whose initializer misses a class");
      }
    }
    return found;
  }

  private static boolean missesClass(Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < LONGEST_CHAIN; depth++, cause = cause.getCause()) {
      if (cause instanceof NoClassDefFoundError || cause instanceof ClassNotFoundException) {
        return true;
      }
    }
    return false;
  }
}
