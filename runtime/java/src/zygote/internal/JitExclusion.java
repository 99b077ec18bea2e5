package zygote.internal;

import java.lang.reflect.Method;
import java.util.Arrays;
import jdk.internal.misc.VM;

/**
 * The JIT copies the value of a final field into the code that it compiles. If a repair changes such a field, compiled
 * code would keep the template's value. So the methods that read the field must never be compiled.
 */
final class JitExclusion {
  private JitExclusion() {}

  /**
   * Declares methods that must stay in the interpreter, as "CLASS::METHOD". Either part may end with "*". The argument
   * must be a string literal, because the build collects these calls and makes a JVM option of each.
   *
   * <p>HotSpot silently ignores an exclusion that matches no method, so this throws if the JDK has no such method.
   */
  static void require(String methods) {
    if (!Arrays.asList(VM.getRuntimeArguments()).contains("-XX:CompileCommand=exclude,".concat(methods))) {
      throw new IllegalStateException("the build did not exclude " + methods);
    }
    int separator = methods.indexOf("::");
    Class<?> type = Internals.of(methods.substring(0, separator).replace("*", "")).type;
    String name = methods.substring(separator + 2);
    if (!name.equals("*") && !name.equals("<clinit>") && !hasMethod(type, name)) {
      throw new Internals.MissingMemberException("method " + methods);
    }
  }

  private static boolean hasMethod(Class<?> type, String pattern) {
    String prefix = pattern.replace("*", "");
    for (Method method : type.getDeclaredMethods()) {
      if (pattern.endsWith("*") ? method.getName().startsWith(prefix) : method.getName().equals(pattern)) {
        return true;
      }
    }
    return false;
  }
}
