package zygote.internal;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;
import zygote.internal.AheadOfTime.LinkedClass;

/**
 * Runs those static initializers in the template whose effect does not depend on when they run. The proof is in
 * runtime/hotspot/pure_initializers.cpp, and the native half in runtime/template/initializers.cpp.
 */
final class PureInitializers {
  private PureInitializers() {}

  /**
   * Each class's loader must find it meanwhile. Call this after all compiling, because code that is compiled for an
   * initialized class uses it without asking its loader.
   */
  static void run(List<LinkedClass> classes) {
    List<Class<?>> initialized = new ArrayList<>();
    for (LinkedClass each : classes) {
      Class<?> type = each.type();
      if (!Internals.isInitialized(type) && initializesNoOther(type) && isPure(type)) {
        Unsafe.getUnsafe().ensureClassInitialized(type);
        initialized.add(type);
      }
    }
    initialized.removeIf(type -> type.getModule().isNamed());
    if (!initialized.isEmpty()) {
      ProgramThreads.awaitSettled(); // The JIT may be at a constructor that an enum has called many times.
      initialized.forEach(PureInitializers::prepareToHide);
    }
  }

  /** The JVM first initializes the superclass, and each interface that has a default method. */
  private static boolean initializesNoOther(Class<?> type) {
    return Overrides.withSupertypes(type).stream().allMatch(
        each -> each == type || Internals.isInitialized(each) || (each.isInterface() && !hasDefaultMethod(each)));
  }

  private static native boolean hasDefaultMethod(Class<?> type);

  private static native boolean isPure(Class<?> type);

  /** Makes every use of the class by name ask its loader again. */
  private static native void prepareToHide(Class<?> type);
}
