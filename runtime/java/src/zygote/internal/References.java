package zygote.internal;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import zygote.internal.AheadOfTime.LinkedClass;

/**
 * Resolves in the template the calls and field accesses that the interpreter would resolve in every app.
 *
 * <p>Such a reference may name a class that the program has not asked for yet. It still cannot reach that class early:
 * an access to an object's member needs an instance, and a static call has the JVM load and initialize its class first.
 * The native half is in runtime/template/references.cpp.
 */
final class References {
  private References() {}

  /**
   * Resolves the references to a caller's own class, to those that its constants have resolved, and to the assumed
   * ones. Those must be of the callers' module, and be passed to {@link #forget} before their names get another
   * meaning.
   *
   * <p>A security manager is asked about each reference to a class from another source, such as another jar. So where
   * the JDK has one, those are left alone.
   */
  static void resolve(List<LinkedClass> callers, List<Class<?>> assumed, Function<Class<?>, Object> sourceOf) {
    Function<Class<?>, Object> groupOf = Release.HAS_SECURITY_MANAGER ? sourceOf : type -> "all";
    Map<Object, List<Class<?>>> targets = assumed.stream().collect(Collectors.groupingBy(groupOf));
    Map<Object, List<Class<?>>> users =
        callers.stream().<Class<?>>map(LinkedClass::type).collect(Collectors.groupingBy(groupOf));
    users.forEach((group, each)
                      -> resolveEach(each.toArray(new Class<?>[ 0 ]),
                          targets.getOrDefault(group, List.of()).toArray(new Class<?>[ 0 ])));
  }

  /** A method that is running goes on with the old references of a redefined class, which forget() cannot reach. */
  static void beforeRedefinition(Class<?> caller) {
    if (caller.isPrimitive() || caller.isArray() || caller.getModule().isNamed()) {
      return;
    }
    DonorLoader donor = CustomLoaders.donorOf(caller.getClassLoader());
    for (String name : AheadOfTime.unresolvedClasses(caller)) {
      if (name != null && donor != null) {
        donor.forgetReferencesTo(name);
      } else if (name != null && caller.getClassLoader() == ClassLoader.getSystemClassLoader()) {
        HiddenClasses.forgetReferencesTo(name);
      }
    }
  }

  private static native void resolveEach(Class<?>[] callers, Class<?>[] assumed);

  /** Undoes the references that assume this class. Hold the lock that keeps the program from getting the class. */
  static native void forget(Class<?> type);
}
