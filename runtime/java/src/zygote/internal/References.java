package zygote.internal;

import java.util.Collection;
import java.util.List;
import zygote.internal.AheadOfTime.LinkedClass;

/**
 * Resolves in the template the calls and field accesses that the interpreter would resolve in every app.
 *
 * <p>Such a reference may name a class that the program has not asked for yet. It still cannot reach that class early:
 * an access to an object's member needs an instance, and a static call is resolved again unless its class is
 * initialized. The native half is in runtime/template/references.cpp.
 */
final class References {
  private References() {}

  /**
   * Resolves the references to a caller's own class, to those that its constants have resolved, and to the assumed
   * ones. Those must be of the callers' module, and be passed to {@link #forget} if their names get another meaning.
   */
  static void resolve(List<LinkedClass> callers, Collection<Class<?>> assumed) {
    resolveEach(callers.stream().map(LinkedClass::type).toArray(Class<?>[] ::new), assumed.toArray(new Class<?>[ 0 ]));
  }

  private static native void resolveEach(Class<?>[] callers, Class<?>[] assumed);

  /** Undoes the references that assume this class. Hold the lock that keeps the program from getting the class. */
  static native void forget(Class<?> type);
}
