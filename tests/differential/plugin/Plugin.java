package plugin;

import java.io.File;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What PluginHost runs. Its methods are called often enough to be compiled ahead. */
public final class Plugin implements Supplier<String> {
  static class Shape {
    int sides = 3;
    int sides() {
      return sides;
    }
  }
  static final class Square extends Shape {}
  static final class ByLiteral {}
  static final class ByArray {}
  static final class Rare {
    String text() {
      return "original";
    }
  }

  private static Shape square() {
    return new Square(); // The verifier loads Square to check this.
  }

  private static int sidesOf(Object object) {
    return object instanceof Shape shape ? shape.sides() : -1;
  }

  private static String textOf(Object object) {
    return object instanceof Rare rare ? rare.text() : "another class";
  }

  /** To compile this, the JIT makes the array class. */
  private static boolean isArrayOfShapes(Object object) {
    return object instanceof Shape[];
  }

  private static Class<?> literal() {
    return ByLiteral.class;
  }

  private static Class<?> array() {
    return new ByArray[0][].getClass();
  }

  private static String file() {
    try {
      return new File("name").getName();
    } catch (NoClassDefFoundError denied) {
      return denied.toString();
    }
  }

  private static boolean isOurs(Class<?> type) {
    Class<?> ours = MethodHandles.lookup().lookupClass();
    return type.getClassLoader() == ours.getClassLoader() && type.getModule() == ours.getModule()
        && (type.getProtectionDomain() == ours.getProtectionDomain()) != type.isArray();
  }

  private static String failedCast() {
    try {
      Object shape = square();
      return ((Rare) shape).text();
    } catch (ClassCastException e) {
      return e.getMessage().replaceAll("@\\p{XDigit}+", "") + " at " + e.getStackTrace()[0];
    }
  }

  @Override
  public String get() {
    List<Object> facts = new ArrayList<>();
    for (int call = 0; call < 60; call++) {
      Supplier<Shape> lambda = Plugin::square;
      facts = List.of(sidesOf(lambda.get()), textOf(new Rare()), file(), failedCast(), isOurs(lambda.getClass()),
          isArrayOfShapes(facts), isOurs(Shape.class.arrayType()), isOurs(literal()), isOurs(array()),
          isOurs(array().componentType().componentType()), Plugin.class.getClassLoader().getName(),
          Plugin.class.getPackage());
    }
    return facts.toString();
  }
}
