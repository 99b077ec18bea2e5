package zygote.internal;

import java.security.ProtectionDomain;
import jdk.internal.misc.Unsafe;
import zygote.jni.CalledByNative;

/**
 * Hears of each class that a loader is about to define. The native half, in runtime/template/definitions.cpp, replaces
 * the native methods of ClassLoader and Unsafe, and JNI's DefineClass.
 */
final class Definitions {
  private Definitions() {}

  static void install() {
    intercept(ClassLoader.class, Unsafe.class);
    before(null, Definitions.class.getName(), new byte[0], 0, 0, null); // This links the code that every app needs.
  }

  /**
   * Returns the class if the template has it ready, and otherwise null. {@code bytes} is null if they are not in an
   * array, and {@code name} is null if only the bytes have it.
   */
  @CalledByNative
  static Class<?> before(
      ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
    String binaryName = name == null ? null : name.replace('/', '.');
    boolean isKnown = name != null && bytes != null && offset >= 0 && length >= 0 && length <= bytes.length - offset;
    ClassFile file = isKnown ? new ClassFile(loader, binaryName, bytes, offset, length, domain) : null;
    Class<?> ready = isKnown ? HiddenClasses.takeSigned(file) : null;
    if (ready != null) {
      return ready;
    }
    if (name != null) {
      HiddenClasses.beforeDefinition(loader, binaryName);
    }
    ready = CustomLoaders.take(loader, binaryName, file);
    if (ready == null && name != null) {
      Agents.beforeRealDefinition();
      CustomLoaders.beforeRealDefinition(binaryName);
    }
    return ready;
  }

  /** Follows a definition by the JVM. {@code name} is what {@link #before} got. */
  @CalledByNative
  static void after(ClassLoader loader, String name, Class<?> type) {
    if (name == null) {
      before(loader, type.getName(), null, 0, 0, null);
    }
    CustomLoaders.afterRealDefinition(loader, type);
  }

  private static native void intercept(Class<?> classLoader, Class<?> unsafe);
}
