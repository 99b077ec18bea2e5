package zygote.internal;

import java.lang.ref.Reference;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.List;
import java.util.function.LongPredicate;
import jdk.internal.misc.Unsafe;

/**
 * Moves classes from one class loader to another, which Java has no way to do. HotSpot keeps a loader's classes and its
 * dictionary in a ClassLoaderData, whose address we call the loader's data. See runtime/hotspot/loader_data.h.
 */
final class LoaderData {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long LOADER_OF_CLASS = UNSAFE.objectFieldOffset(Class.class, "classLoader");
  private static final long MODULE_OF_CLASS = UNSAFE.objectFieldOffset(Class.class, "module");
  private static final long CLASSES_OF_LOADER = UNSAFE.objectFieldOffset(ClassLoader.class, "classes");

  // HotSpot adds these two fields to the Java objects itself, so they have no names. We find them in a sample.
  private static final long DATA_OF_LOADER;
  private static final long DOMAIN_OF_CLASS;

  static {
    ClassLoader loader = new Registrar();
    Object[] domain = {new ProtectionDomain(null, null)};
    Class<?> sample = defineEmptyClass(loader, "zygote.Sample", (ProtectionDomain) domain[0]);
    long data = surveySample(sample, Registrar.class);
    DATA_OF_LOADER = findOffset(UNSAFE.addressSize(), offset -> UNSAFE.getAddress(loader, offset) == data);
    long first =
        ((Number) Internals.of(Unsafe.class.getName()).field("ARRAY_OBJECT_BASE_OFFSET").get(null)).longValue();
    // The lower half of a reference tells it apart. A collection may move the object between the two reads, but hardly
    // twice.
    LongPredicate hasDomain = offset -> UNSAFE.getInt(sample, offset) == UNSAFE.getInt(domain, first);
    DOMAIN_OF_CLASS = findOffset(UNSAFE.arrayIndexScale(Object[].class), hasDomain.or(hasDomain));
  }

  /**
   * Enters classes in a dictionary. When a loader returns a class that another loader has defined, the JVM enters it in
   * the first one's dictionary, and checks the loader constraints. So a Registrar borrows the data that has the
   * dictionary, and is then asked for the class.
   */
  private static final class Registrar extends ClassLoader {
    static {
      registerAsParallelCapable(); // The JVM would otherwise take the question for a circular one.
    }

    private Class<?> answer;

    Registrar() {
      super(null);
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      return answer != null ? answer : super.loadClass(name);
    }
  }

  private static final Registrar REGISTRAR = new Registrar();

  private LoaderData() {}

  /** Has this class find the JVM's fields now, so that no app has to. */
  static void survey() {
    // The static initializer does the work.
  }

  private static long findOffset(int step, LongPredicate isRight) {
    int largestObject = 256;
    for (long offset = 8; offset < largestObject; offset += step) {
      if (isRight.test(offset)) {
        return offset;
      }
    }
    throw new NotForkableException("this JDK cannot be forked: its class loaders have an unknown layout");
  }

  static Class<?> defineEmptyClass(ClassLoader loader, String name, ProtectionDomain domain) {
    byte[] bytes = LoaderConstraints.classWithField(name.replace('.', '/'), int.class);
    return UNSAFE.defineClass(name, bytes, 0, bytes.length, loader, domain);
  }

  /** The JVM creates a loader's data when it first needs it, for example to find the loader's unnamed module. */
  static long of(ClassLoader loader) {
    if (UNSAFE.getAddress(loader, DATA_OF_LOADER) == 0) {
      touchModule(loader.getUnnamedModule());
    }
    return UNSAFE.getAddress(loader, DATA_OF_LOADER);
  }

  /**
   * Makes the JVM find the class when it looks in this data. Throws LinkageError if a loader constraint forbids that.
   */
  static synchronized void enter(long data, Class<?> type) {
    UNSAFE.putAddress(REGISTRAR, DATA_OF_LOADER, data);
    REGISTRAR.answer = type;
    try {
      Class.forName(type.getName(), false, REGISTRAR);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    } finally {
      REGISTRAR.answer = null;
      UNSAFE.putAddress(REGISTRAR, DATA_OF_LOADER, 0);
    }
  }

  /**
   * Runs the action while the loader seems to have loaded just the visible classes. What the JVM notes about the loader
   * meanwhile, such as loader constraints, is forgotten at the next full collection.
   */
  static void withView(ClassLoader loader, Collection<Class<?>> visible, Runnable action) {
    ClassLoader throwaway = new Registrar();
    long own = of(loader);
    for (Class<?> type : visible) {
      enter(of(throwaway), type);
    }
    UNSAFE.putAddress(loader, DATA_OF_LOADER, of(throwaway));
    try {
      action.run();
    } finally {
      UNSAFE.putAddress(loader, DATA_OF_LOADER, own);
      Reference.reachabilityFence(throwaway);
    }
  }

  /** Empties the loader's dictionary, and returns the number that {@link #giveClasses} takes. */
  static int detachClasses(ClassLoader loader) {
    ClassLoader throwaway = new Registrar();
    int number = detach(of(loader), of(throwaway));
    Reference.reachabilityFence(throwaway);
    return number;
  }

  /**
   * Makes {@code heir} the owner of the detached classes, although it finds none of them yet. Returns false, and does
   * nothing, if it has defined a class or a module.
   *
   * <p>The two loaders swap their data. Each of the two has a reference to the loader that it was made for, so from now
   * on the collector keeps both loaders or neither.
   */
  static boolean giveClasses(int number, ClassLoader donor, ClassLoader heir) {
    long full = of(donor);
    long unused = of(heir);
    if (!swapOwners(number, full, unused)) {
      return false;
    }
    UNSAFE.putAddress(heir, DATA_OF_LOADER, full);
    UNSAFE.putAddress(donor, DATA_OF_LOADER, unused);
    return true;
  }

  /** Does what the JVM would do to define the class, which the loader has got from {@link #giveClasses}. */
  static void define(Class<?> type, ClassLoader loader, ProtectionDomain domain) {
    setDomain(type, domain); // An array class has none.
    Class<?> each = type;
    for (int arrays = arrayDimensions(type); arrays >= 0; arrays--) {
      setOwner(each, loader, loader.getUnnamedModule());
      each = arrays > 0 ? each.arrayType() : null;
    }
    enter(of(loader), type);
    @SuppressWarnings("unchecked")
    List<Class<?>> classes = (List<Class<?>>) UNSAFE.getReference(loader, CLASSES_OF_LOADER);
    synchronized (classes) {
      classes.add(type);
    }
  }

  /** Gives a lambda's class the loader, the module and the protection domain that its caller has by now. */
  static void placeBeside(Class<?> type, Class<?> caller) {
    setOwner(type, caller.getClassLoader(), caller.getModule());
    setDomain(type, domainOf(caller));
  }

  private static void setOwner(Class<?> type, ClassLoader loader, Module module) {
    UNSAFE.putReference(type, LOADER_OF_CLASS, loader);
    UNSAFE.putReference(type, MODULE_OF_CLASS, module);
  }

  static ProtectionDomain domainOf(Class<?> type) {
    return (ProtectionDomain) UNSAFE.getReference(type, DOMAIN_OF_CLASS);
  }

  static void setDomain(Class<?> type, ProtectionDomain domain) {
    UNSAFE.putReference(type, DOMAIN_OF_CLASS, domain);
  }

  /** Finds HotSpot's fields, and returns the data of the sample's loader. */
  private static native long surveySample(Class<?> sample, Class<?> loaderClass);

  private static native void touchModule(Module unnamed);

  private static native int detach(long data, long throwaway);

  private static native boolean swapOwners(int number, long full, long unused);

  private static native int arrayDimensions(Class<?> type);
}
