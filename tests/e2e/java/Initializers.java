import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Prints when each class is initialized. Every method that makes that happen is called often enough to be hot, so a
 * template with this run's profile has compiled it before any of the classes was initialized.
 */
public final class Initializers {
  private static final int HOT = 60;

  static int note(String event) {
    System.out.println(event);
    return 7;
  }

  /** The JVM lets a nested class call this only if the class has been loaded under its own name. */
  private static int notePrivately(String event) {
    return note(event);
  }

  interface WithDefault {
    int MARK = note("WithDefault");
    default int mark() {
      return MARK;
    }
  }
  interface WithoutDefault {
    int MARK = note("WithoutDefault");
  }
  static class Parent { static int shared = note("Parent"); }
  static final class Child extends Parent implements WithDefault, WithoutDefault {
    static int own = notePrivately("Child");
  }
  static class Ancestor { static int inherited = note("Ancestor"); }
  static final class OnlyNamed extends Ancestor { static int own = note("OnlyNamed"); }
  static final class Called {
    static int value = note("Called");
    static int constant() {
      return 1;
    }
  }
  static final class Read { static final Object VALUE = note("Read"); }
  static final class Written { static int value = note("Written"); }
  enum Size {
    SMALL,
    LARGE;
    static {
      note("Size");
    }
  }

  static final class Hen {
    static final int AGE = Egg.age() + 1;
    static int age() {
      return AGE;
    }
  }
  static final class Egg {
    static final int AGE = Hen.age() + 100;
    static int age() {
      return AGE;
    }
  }

  static final class Failing { static final int VALUE = Integer.parseInt("seven"); }

  /** Runs the compiled code in its own thread first, and then lets other threads reach that code before it is done. */
  static final class Slow {
    static int value = 1;
    static {
      List<IntSupplier> uses = List.of(Initializers::readSlow, Initializers::callSlow, Initializers::createSlow);
      for (int i = 0; i < uses.size(); i++) {
        note("its own thread sees " + uses.get(i).getAsInt());
        startRival(uses.get(i), i);
      }
      for (Thread rival : RIVALS) {
        join(rival, 100); // They must all be blocked, so this has to time out.
      }
      value = 2;
    }
    final int atCreation = value;
    static int get() {
      return value;
    }
  }

  private static final List<Thread> RIVALS = new ArrayList<>();
  private static final int[] SEEN = new int[3];

  static void startRival(IntSupplier use, int number) {
    Thread rival = new Thread(() -> SEEN[number] = use.getAsInt());
    RIVALS.add(rival);
    rival.start();
  }

  static void join(Thread thread, long millis) {
    try {
      thread.join(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static int readSlow() {
    return Slow.value;
  }
  static int callSlow() {
    return Slow.get();
  }
  static int createSlow() {
    return new Slow().atCreation;
  }
  static int create() {
    return new Child().mark();
  }
  static int literal() {
    return OnlyNamed.class.getName().length() + new OnlyNamed[1][2].length;
  }
  static int cast(Object object) {
    return object instanceof OnlyNamed ? 1 : OnlyNamed.inherited;
  }
  static int write() {
    Written.value = 5;
    return Written.value;
  }
  static int choose() {
    return switch (Size.LARGE) {
      case SMALL -> 1;
      case LARGE -> 2;
    };
  }
  static int fail() {
    return Failing.VALUE;
  }

  /** Prints the result of the first call, or what it throws, and likewise that of the second. */
  private static void use(String name, IntSupplier use) {
    for (int call = 0; call < HOT; call++) {
      String result;
      try {
        result = Integer.toString(use.getAsInt());
      } catch (LinkageError e) {
        result = e + " at " + e.getStackTrace()[0] + " from " + e.getCause();
      }
      if (call < 2) {
        note(name + ": " + result);
      }
    }
  }

  public static void main(String[] args) {
    use("literal", Initializers::literal);
    use("cast", () -> cast(args));
    use("new", Initializers::create);
    use("interface", () -> WithoutDefault.MARK);
    use("call", () -> Called.constant());
    use("read", () -> Read.VALUE.hashCode());
    use("write", Initializers::write);
    use("switch", Initializers::choose);
    use("cycle", () -> Hen.age() * 1000 + Egg.age());
    use("failure", Initializers::fail);
    use("race", () -> readSlow() + callSlow() + createSlow());
    RIVALS.forEach(rival -> join(rival, 0));
    note("others saw " + Arrays.toString(SEEN));
  }
}
