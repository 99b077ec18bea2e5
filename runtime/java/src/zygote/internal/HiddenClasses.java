package zygote.internal;

import java.net.URL;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.jar.Manifest;
import zygote.internal.Internals.Call;
import zygote.jni.CalledByNative;

/**
 * Hides each class that the profile loaded from the class path, until the program asks for it.
 *
 * <p>The JVM cannot find a hidden class by name, so it calls the system class loader, as it would under java. The
 * loader then reveals the class instead of reading, parsing and verifying it. Until that happens, the program can still
 * define its own class of that name, attach an agent that rewrites the class, or load a class from another jar that
 * defines the same package. The native half is in runtime/template/hidden_classes.cpp.
 */
final class HiddenClasses {
  private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
  private static final Internals CLASS_LOADER = Internals.of("java.lang.ClassLoader");
  private static final Internals BUILT_IN_LOADER = Internals.of("jdk.internal.loader.BuiltinClassLoader");
  private static final Map<String, Entry> ENTRIES = new HashMap<>();
  // These are the names from the profile under which another class loader has defined a class of its own.
  private static final Set<String> DEFINED_BY_OTHER_LOADERS = ConcurrentHashMap.newKeySet();
  // These are the digests of the classes that the loader must read itself. See SignedJars.
  private static Map<String, String> awaitedDigests = Map.of();

  /** One package in one jar or folder of the class path. */
  private static final class Source {
    final String packageName;
    final CodeSource code;
    final Manifest manifest;
    final OpenedJars jars;
    final int position;
    final boolean isOfAgent; // The jar of a coverage agent is not among the template's entries.
    volatile boolean isAdmitted;

    Source(String packageName, CodeSource code, SystemClassPath classPath) {
      this.packageName = packageName;
      this.code = code;
      isOfAgent = CoverageAgent.isSource(code);
      manifest = isOfAgent ? CoverageAgent.manifest() : classPath.manifestOf(code.getLocation());
      jars = classPath.jars;
      position = jars.positionOf(code.getLocation());
    }
  }

  /** A class from the profile. {@code number} is its index in the native code's table. */
  private record Entry(Class<?> type, int number, Source source, Class<?>[] supertypes) {}

  private final Call definePackage =
      BUILT_IN_LOADER.method("defineOrCheckPackage", String.class, Manifest.class, URL.class);
  private final Call checkSigners = CLASS_LOADER.method("checkCerts", String.class, CodeSource.class);
  private final Internals agentSupport =
      Internals.inModule("java.instrument", "sun.instrument.InstrumentationImpl").orElse(null);
  private final OpenedJars jars;
  private final List<Entry> entries = new ArrayList<>();
  private boolean[] isRevealed; // This saves a native call to isHidden for each supertype.

  private HiddenClasses(OpenedJars jars) {
    this.jars = jars;
  }

  /**
   * Hides every class that the system class loader has loaded from the class path. Call it before any code of those
   * classes has run.
   */
  static void hideAll(SystemClassPath classPath, BootClasses bootClasses) {
    HiddenClasses hidden = new HiddenClasses(classPath.jars);
    if (hidden.agentSupport != null) {
      interceptClassLists(hidden.agentSupport.type);
    }
    hidden.collect(classPath);
    if (hidden.entries.isEmpty()) {
      return;
    }
    hidden.installInLoader(bootClasses);
    hidden.rehearse();
    Class<?> sample = hidden.entries.get(0).type;
    if (CLASS_LOADER.method("findLoadedClass", String.class).invoke(LOADER, sample.getName()) != null) {
      throw new NotForkableException("this JDK cannot be forked: it still finds a class that was hidden");
    }
  }

  static void awaitDefinitions(Map<String, String> digests) {
    awaitedDigests = digests;
    if (!digests.isEmpty()) {
      LoaderData.survey();
    }
  }

  /** Call this before {@link #hideAll}. */
  static void whileHidden(List<Class<?>> types, Runnable action) {
    List<Integer> numbers = types.stream().map(HiddenClasses::add).toList();
    hideEach();
    action.run();
    numbers.forEach(HiddenClasses::reveal);
  }

  /** Hides a class of our own whose name a program may want to use. */
  static void hideForGood(Class<?> type) {
    add(type);
    hideEach();
  }

  private void collect(SystemClassPath classPath) {
    Map<String, Source> sources = new HashMap<>();
    for (Object loaded : ((List<?>) CLASS_LOADER.hiddenReference(LOADER, "classes")).toArray()) {
      Class<?> type = (Class<?>) loaded;
      if (!isFromClassPath(type)) {
        continue;
      }
      CodeSource code = type.getProtectionDomain().getCodeSource();
      Source source = sources.computeIfAbsent(
          type.getPackageName() + " " + code.getLocation(), key -> new Source(type.getPackageName(), code, classPath));
      // The JVM loads a class's interfaces before its superclass, so we reveal them in that order too.
      List<Class<?>> supertypes = new ArrayList<>(Arrays.asList(type.getInterfaces()));
      supertypes.add(type.getSuperclass());
      supertypes.removeIf(supertype -> supertype == null || !isFromClassPath(supertype));
      int number = add(type);
      Entry entry = new Entry(type, number, source, supertypes.toArray(new Class<?>[ 0 ]));
      entries.add(entry);
      ENTRIES.put(type.getName(), entry);
    }
  }

  private static boolean isFromClassPath(Class<?> type) {
    return type.getModule() == LOADER.getUnnamedModule();
  }

  private void installInLoader(BootClasses bootClasses) {
    String name = bootClasses.define("jdk.internal.loader.ZygoteParentLoader").getName();
    Function<String, Class<?>> finder = this::find;
    BUILT_IN_LOADER.field("parent").set(
        LOADER, Internals.of(name).method("create", Function.class).invoke(null, finder));
  }

  /**
   * Reveals and hides classes many times, so that the JIT compiles the code that reveals them. Afterwards the loader
   * looks as if it had loaded nothing.
   */
  private void rehearse() {
    int rounds = 300;
    int classesPerRound = 10;
    for (int round = 0; round < rounds; round++) {
      forgetEverything();
      for (int i = 0; i < classesPerRound; i++) {
        isStillCurrent(entries.get((round * classesPerRound + i) % entries.size()).type);
      }
    }
    forgetEverything();
  }

  private void forgetEverything() {
    hideEach();
    isRevealed = new boolean[entries.get(entries.size() - 1).number + 1];
    // The loader keeps a lock object for each class name. Locking an object writes to it, so a child that used the
    // template's lock objects would have to copy every page that holds one.
    ((Map<?, ?>) CLASS_LOADER.hiddenReference(LOADER, "parallelLockMap")).clear();
    jars.rewind();
    for (Entry entry : entries) {
      entry.source.isAdmitted = false;
    }
    ((Map<?, ?>) CLASS_LOADER.hiddenReference(LOADER, "package2certs")).clear();
    Map<?, ?> packages = (Map<?, ?>) CLASS_LOADER.hiddenReference(LOADER, "packages");
    for (Entry entry : entries) {
      packages.remove(entry.source.packageName);
    }
  }

  /**
   * Reveals and returns the hidden class of this name. The system class loader calls this while it holds its lock for
   * the name.
   *
   * <p>Returns null if there is no such class or it cannot be used. The loader then searches the class path as usual.
   * If the cause was an error, the loader runs into that error itself, and throws it with the same stack trace as under
   * java.
   */
  private Class<?> find(String name) {
    Entry entry = ENTRIES.get(name);
    if (entry == null || !mayStandIn(name) || awaitedDigests.containsKey(name)) {
      return null;
    }
    Source source = entry.source;
    if (!(source.isOfAgent ? CoverageAgent.provides(name) : jars.provides(source.position, name)) || !admit(entry)) {
      return null;
    }
    for (Class<?> supertype : entry.supertypes) {
      if (!isRevealed[ENTRIES.get(supertype.getName()).number] && !isStillCurrent(supertype)) {
        return null;
      }
    }
    if (!revealIfUnrivaled(entry)) {
      return null;
    }
    isRevealed[entry.number] = true;
    return entry.type;
  }

  /**
   * Another loader may define the name at any moment. With this lock, {@link #beforeDefinition} sees which was first.
   */
  private static synchronized boolean revealIfUnrivaled(Entry entry) {
    if (DEFINED_BY_OTHER_LOADERS.contains(entry.type.getName())) {
      return false;
    }
    reveal(entry.number);
    return true;
  }

  private static boolean mayStandIn(String name) {
    return !Agents.mayTransform(name) && !DEFINED_BY_OTHER_LOADERS.contains(name);
  }

  /**
   * Reveals and returns the hidden class that the system class loader is about to define from a signed jar, or null.
   */
  static Class<?> takeSigned(ClassFile file) {
    String digest = file.loader() == LOADER ? awaitedDigests.get(file.name()) : null;
    Entry entry = digest == null ? null : ENTRIES.get(file.name());
    if (entry == null || !isHidden(entry.number) || !mayStandIn(file.name()) || !digest.equals(file.digest())
        || AheadOfTime.loadedClass(LOADER, file.name()) != null
        || !entry.source.jars.provides(entry.source.position, file.name())) {
      return null;
    }
    for (Class<?> supertype : entry.supertypes) {
      if (!isStillCurrent(supertype)) {
        return null;
      }
    }
    LoaderData.setDomain(entry.type, file.domain());
    return revealIfUnrivaled(entry) ? entry.type : null;
  }

  /**
   * Does what the loader would do before it defines the first class of a {@link Source}: opens the jar, defines or
   * checks the package, and checks the signers. Returns false if a check fails, or if the loader no longer uses the
   * jars that the template opened.
   */
  private boolean admit(Entry entry) {
    Source source = entry.source;
    if (!source.isAdmitted && (source.isOfAgent || jars.openThrough(source.position))) {
      try {
        if (!source.packageName.isEmpty()) {
          definePackage.invoke(LOADER, source.packageName, source.manifest, source.code.getLocation());
        }
        checkSigners.invoke(LOADER, entry.type.getName(), source.code);
        source.isAdmitted = true;
      } catch (IllegalStateException sealedOrSigned) {
        return false;
      }
    }
    return source.isAdmitted;
  }

  /** Asks the system class loader for a class of the same name, and returns whether it gets this very class. */
  private static boolean isStillCurrent(Class<?> type) {
    try {
      return Class.forName(type.getName(), false, LOADER) == type;
    } catch (ClassNotFoundException | LinkageError | SecurityException e) {
      return false;
    }
  }

  /**
   * Call this whenever a class is about to be defined, in any loader.
   *
   * <p>The JVM does not check its loader constraints when a class is revealed. Only another loader's class of the same
   * name can violate them. So once another loader defines such a class, the system class loader loads that name in the
   * usual way. If our class has already been revealed, it is added to the constraints now.
   */
  static void beforeDefinition(ClassLoader loader, String name) {
    Entry entry = ENTRIES.get(name);
    if (entry == null) {
      return;
    }
    boolean isFirstOfOthers = loader != LOADER && DEFINED_BY_OTHER_LOADERS.add(name);
    forgetReferencesTo(name);
    // The system class loader gets the boot loader's class in place of its own.
    if ((loader == LOADER || loader == null) && isHidden(entry.number)) {
      AheadOfTime.discard();
    } else if (isFirstOfOthers && !isHidden(entry.number)) {
      LoaderConstraints.enter(entry.type);
    }
  }

  /** Does nothing unless the class of this name is hidden. */
  static synchronized void forgetReferencesTo(String name) {
    Entry entry = ENTRIES.get(name);
    if (entry != null && isHidden(entry.number)) {
      References.forget(entry.type);
    }
  }

  /** Removes the hidden classes from the list that a Java agent gets when it asks for the loaded classes. */
  @CalledByNative
  static Class<?>[] withoutHidden(Class<?>[] classes) {
    List<Class<?>> visible = new ArrayList<>();
    Set<Class<?>> lambdas = ReadyLambdas.BUILT_IN.waitingClasses();
    for (Class<?> type : classes) {
      Class<?> element = type;
      while (element.isArray()) {
        element = element.getComponentType();
      }
      Entry entry = ENTRIES.get(element.getName());
      boolean isHidden = entry != null && entry.type == element && isHidden(entry.number);
      if (!isHidden && !lambdas.contains(element) && !(element.getClassLoader() instanceof DonorLoader)) {
        visible.add(type);
      }
    }
    return visible.toArray(new Class<?>[ 0 ]);
  }

  /** Adds a class to the native table, and returns its index, which {@link #reveal} and {@link #isHidden} take. */
  private static native int add(Class<?> type);

  private static native void hideEach();

  private static synchronized native void reveal(int number);

  private static native boolean isHidden(int number);

  private static native void interceptClassLists(Class<?> instrumentation);
}
