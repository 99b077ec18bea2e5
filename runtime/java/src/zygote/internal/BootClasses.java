package zygote.internal;

import java.io.IOException;
import java.util.jar.JarFile;
import jdk.internal.misc.Unsafe;

/**
 * The few classes of ours that must have a name of the JDK's. They are in a jar of their own, which no loader
 * searches.
 */
record BootClasses(String jarPath) {
  Class<?> define(String name) {
    try (JarFile jar = new JarFile(jarPath, false)) {
      byte[] bytes = jar.getInputStream(jar.getEntry(name.replace('.', '/') + ".class")).readAllBytes();
      return Unsafe.getUnsafe().defineClass(name, bytes, 0, bytes.length, null, null);
    } catch (IOException e) {
      throw new NotForkableException("cannot read " + jarPath + ": " + e);
    }
  }
}
