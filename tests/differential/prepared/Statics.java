package prepared;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Each nested class that has a field VALUE shows one kind of initializer. */
public final class Statics {
  enum Planet {
    MARS(0.4, 2),
    EARTH(1, 1);

    static final Object VALUE = MARS;
    final double gravity;
    final long moons;

    Planet(double gravity, long moons) {
      this.gravity = gravity;
      this.moons = moons;
    }
  }

  static final class Table {
    static final Object VALUE = new Object[] {
        new int[] {1, 200, 70_000}, new long[] {5}, new String[] {"word"}, new char[] {'c'}, new ArrayList<>()};

    static String title() {
      return "table";
    }
  }

  interface Shape {
    String describe();
  }

  static final class Singleton implements Shape {
    static final Object VALUE = new Singleton();

    @Override
    public String describe() {
      return new Singleton[0].length + " " + (VALUE instanceof Singleton);
    }
  }

  static final class Asserting {
    static final Object VALUE = new Object[0];

    static boolean hasAssertions() {
      boolean isEnabled = false;
      assert isEnabled = true;
      return isEnabled;
    }
  }

  static final class Reading { static final Object VALUE = System.getProperty("late", "unset"); }

  static class Loud {
    static {
      Facts.print("superclass");
    }
  }

  static final class OfLoud extends Loud { static final Object VALUE = new Object[0]; }

  interface LoudDefault {
    Object MARK = announce();

    private static Object announce() {
      Facts.print("interface");
      return null;
    }

    default void run() {}
  }

  static final class OfLoudDefault implements LoudDefault { static final Object VALUE = new Object[0]; }

  static final class Ping { static final Object VALUE = new Object[] {Pong.VALUE}; }

  static final class Pong { static final Object VALUE = new Object[] {Ping.VALUE}; }

  static final class NegativeLength { static final Object VALUE = new int[-1]; }

  static final class BeyondEnd {
    static final int[] VALUE = new int[1];
    static {
      VALUE[1] = 0;
    }
  }

  static final class WrongElement {
    static final Object[] VALUE = new String[1];
    static {
      VALUE[0] = new Object();
    }
  }

  static final class OfNull {
    static OfNull none;
    static final Object VALUE = new Object[0];
    int count;
    static {
      none.count = 1;
    }
  }

  static final class Endless {
    static final Object VALUE = recur();

    private static Object recur() {
      return recur();
    }
  }

  private static final List<String> KINDS = List.of("Planet", "Table", "Singleton", "Asserting", "Reading", "OfLoud",
      "OfLoudDefault", "Pong", "Ping", "NegativeLength", "BeyondEnd", "WrongElement", "OfNull", "Endless");

  private static Field valueOf(String kind) throws ReflectiveOperationException {
    return Class.forName("prepared.Statics$" + kind, false, Statics.class.getClassLoader()).getDeclaredField("VALUE");
  }

  public static void useAll() throws ReflectiveOperationException {
    System.setProperty("late", "set late");
    Statics.class.getClassLoader().setClassAssertionStatus(Statics.class.getName(), true);
    Facts.print(Table.title(), Asserting.hasAssertions(), Planet.valueOf("MARS").gravity, Planet.EARTH.moons);
    for (String kind : KINDS) {
      try {
        Facts.print(kind, valueOf(kind).get(null));
      } catch (ExceptionInInitializerError e) {
        Facts.print(kind, e.getCause(), e.getCause().getStackTrace()[0]);
      } catch (StackOverflowError e) {
        Facts.print(kind, e);
      }
    }
  }

  private static int lengthOf(Shape shape) {
    return shape == null ? 1 : shape.describe().length();
  }

  /** The JIT finds the interface's only implementation, which the program has not asked for. */
  public static void compileCaller() throws ClassNotFoundException {
    Class.forName("prepared.Statics$Shape");
    long sum = 0;
    for (int call = 0; call < 20_000_000; call++) {
      sum += lengthOf(null);
    }
    Facts.print(sum, lengthOf((Shape) Singleton.VALUE));
  }

  /** Unsafe reads a static field without initializing its class. */
  public static void listInitialized() throws ReflectiveOperationException {
    Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
    Field instance = unsafeClass.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Method read = unsafeClass.getMethod("getObject", Object.class, long.class);
    List<String> initialized = new ArrayList<>();
    for (String kind : KINDS) {
      Field value = valueOf(kind);
      Object offset = unsafeClass.getMethod("staticFieldOffset", Field.class).invoke(unsafe, value);
      if (read.invoke(unsafe, value.getDeclaringClass(), offset) != null) {
        initialized.add(kind);
      }
    }
    Facts.print("initialized", initialized);
  }
}
