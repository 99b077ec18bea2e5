package zygote.internal;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Has the JIT compile the profile's hot methods in the template, without initializing their classes.
 *
 * <p>The JIT looks up each class that a method names among those that the method's loader has loaded, and builds what
 * it finds into the code. That is harmless for a cast, a field or a call, which either need an instance or initialize
 * the class, and so ask the loader for it. But a class literal or a new array would hand the program a class that it
 * has never loaded. We say that such a method <i>takes</i> the class. It is never inlined, and is compiled while the
 * JIT cannot see what it takes. The native half is in runtime/template/ahead_of_time.cpp.
 */
final class AheadOfTime {
  /** A linked class. {@code methods} has the names and descriptors of its hot methods, separated by spaces. */
  record LinkedClass(Class<?> type, String methods) {}

  private static volatile boolean isDiscarded;

  private AheadOfTime() {}

  /** Compiles the methods of the JDK and of the class path. Call it before the classes of the class path are hidden. */
  static void compileBuiltIn(List<LinkedClass> classes) {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    Map<String, Boolean> verdicts = new HashMap<>();
    List<LinkedClass> ofClassPath = new ArrayList<>();
    for (LinkedClass each : classes) {
      resolveConstants(each.type,
          name -> verdicts.computeIfAbsent(name, AheadOfTime::isPublicInJdk) || isInSameModule(name, each.type));
      if (each.type.getModule() == system.getUnnamedModule()) {
        ofClassPath.add(each);
        forbidInlining(each.type, true);
      } else {
        choose(each.type, each.methods, true);
      }
    }
    References.resolve(
        ofClassPath, ofClassPath.stream().<Class<?>>map(LinkedClass::type).toList(), Class::getProtectionDomain);
    References.resolve(
        classes.stream().filter(each -> each.type.getModule().isNamed()).toList(), List.of(), Class::getModule);
    compile(ofClassPath, false);
    List<Class<?>> taken = new ArrayList<>();
    for (String name : classesTakenBy(ofClassPath)) {
      Class<?> type = loadedClass(system, name);
      if (type != null && type.getModule() == system.getUnnamedModule()) {
        taken.add(type);
      }
    }
    HiddenClasses.whileHidden(taken, () -> compile(ofClassPath, true));
  }

  /** Skips the methods that are compiled already. */
  static void compile(List<LinkedClass> classes, boolean includesTakers) {
    for (LinkedClass each : classes) {
      choose(each.type, each.methods, includesTakers);
    }
    compileChosen();
  }

  /** Returns the names of the classes that the hot methods take. For an array, that is the type of its elements. */
  static Set<String> classesTakenBy(List<LinkedClass> classes) {
    Set<String> names = new HashSet<>();
    for (LinkedClass each : classes) {
      for (String name : takenClasses(each.type, each.methods)) {
        names.add(name.endsWith(";") ? name.substring(name.indexOf('L') + 1, name.length() - 1) : name);
      }
    }
    return names;
  }

  /**
   * Resolves the constants that name the chosen classes, so that no app has to. The JIT crashes unless the class's
   * loader can find every such class from then on, so none of them may ever be hidden.
   */
  static void resolveConstants(Class<?> type, Predicate<String> isChosen) {
    String[] names = unresolvedClasses(type);
    for (int index = 0; index < names.length; index++) {
      if (names[index] != null && isChosen.test(names[index])) {
        resolveClass(type, index);
      }
    }
  }

  /** No loader of the program can define a class in a package "java.*", so such a name has only one meaning. */
  private static boolean isPublicInJdk(String name) {
    Class<?> type = name.startsWith("java.") ? loadedClass(null, name) : null;
    return type != null && Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName());
  }

  /** The classes of a named module are never hidden. */
  private static boolean isInSameModule(String name, Class<?> user) {
    Class<?> type = user.getModule().isNamed() ? loadedClass(user.getClassLoader(), name) : null;
    return type != null && !type.isArray() && type.getModule() == user.getModule()
        && (Modifier.isPublic(type.getModifiers()) || type.getPackageName().equals(user.getPackageName()));
  }

  /** Call this before a name gets another class than the one that the JIT has seen in the template. */
  static void discard() {
    if (!isDiscarded) {
      discardCompiledCode();
      isDiscarded = true;
    }
  }

  /** Returns null unless the loader has loaded the class already. */
  static native Class<?> loadedClass(ClassLoader loader, String name);

  /** Returns a name for each place in the constant pool that has an unresolved class, and null for the other places. */
  static native String[] unresolvedClasses(Class<?> type);

  /** Returns the name and descriptor of each method, with dots in the names of classes. It loads no class. */
  static native String[] methodsOf(Class<?> type);

  private static native String[] takenClasses(Class<?> type, String methods);

  private static native void resolveClass(Class<?> type, int index);

  /** Keeps all methods of the class from being inlined, or only those that take a class, until {@link #finish}. */
  static native void forbidInlining(Class<?> type, boolean isOnlyForTakers);

  private static native void choose(Class<?> type, String methods, boolean includesTakers);

  private static native void compileChosen();

  static native void finish();

  /** Does nothing unless some method has been compiled ahead. */
  private static native void discardCompiledCode();
}
