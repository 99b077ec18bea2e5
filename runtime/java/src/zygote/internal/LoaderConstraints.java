package zygote.internal;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Unsafe;

/**
 * When a class uses a method or field of a class from another loader, the JVM records a loader constraint: both loaders
 * must get the same class for each type name in the signature. The JVM adds a class to such a constraint when the class
 * is defined. A hidden class was defined in the template, before the program's constraints existed, so we have to add
 * it ourselves.
 */
final class LoaderConstraints {
  private static final AtomicInteger HOLDERS = new AtomicInteger();

  private LoaderConstraints() {}

  /**
   * Adds the class to the constraint on its name. We define a class with a field of this type in the same loader, and
   * link to that field from our own loader. The JVM then records which class the name stands for.
   */
  static void enter(Class<?> type) {
    String name = "zygote/Constraint" + HOLDERS.incrementAndGet();
    byte[] bytes = classWithField(name, type);
    Class<?> holder = Unsafe.getUnsafe().defineClass(name, bytes, 0, bytes.length, type.getClassLoader(), null);
    try {
      MethodHandles.lookup().findStaticGetter(holder, "field", type);
    } catch (ReflectiveOperationException violatedAlready) {
      // The constraint is already violated. The JVM throws its own error when the program links the code in question.
    }
  }

  /** The class file of {@code public class NAME { public static TYPE field; }}. */
  static byte[] classWithField(String name, Class<?> type) {
    int textTag = 1;
    int classTag = 7;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream file = new DataOutputStream(bytes)) {
      // The header gives the version of Java 17, and announces six constants, which are numbered from 1.
      writeShorts(file, 0xCAFE, 0xBABE, 0, 61, 7);
      for (String text : new String[] {name, "java/lang/Object", "field", type.descriptorString()}) {
        file.writeByte(textTag);
        file.writeUTF(text);
      }
      for (int text = 1; text <= 2; text++) {
        file.writeByte(classTag);
        file.writeShort(text);
      }
      writeShorts(file, Modifier.PUBLIC, 5, 6, 0); // the class and its superclass, with no interface
      writeShorts(file, 1, Modifier.PUBLIC | Modifier.STATIC, 3, 4, 0); // one field, with no attribute
      writeShorts(file, 0, 0); // no method and no attribute
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void writeShorts(DataOutputStream file, int... values) throws IOException {
    for (int value : values) {
      file.writeShort(value);
    }
  }
}
