package zygote.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.Unsafe;
import zygote.internal.AheadOfTime.LinkedClass;

/**
 * The template's work for the program's own class loaders. It defines, verifies and compiles the classes of each in a
 * {@link DonorLoader}. Of their code it runs only {@link PureInitializers}.
 */
final class LoaderPreloading {
  /**
   * The only classes of the JDK that compiled code uses without asking its loader, which may want to keep a program
   * from others.
   */
  private static final Set<String> BASIC_CLASSES =
      Set.of(("java.lang.Boolean java.lang.Byte java.lang.CharSequence java.lang.Character java.lang.Comparable "
          + "java.lang.Double java.lang.Enum java.lang.Float java.lang.IllegalArgumentException "
          + "java.lang.IllegalStateException java.lang.Integer java.lang.Iterable java.lang.Long java.lang.Math "
          + "java.lang.Number java.lang.Object java.lang.Short java.lang.String java.lang.StringBuffer "
          + "java.lang.StringBuilder java.util.ArrayDeque java.util.ArrayList java.util.Arrays java.util.BitSet "
          + "java.util.Collection java.util.Collections java.util.Deque java.util.HashMap java.util.HashSet "
          + "java.util.Iterator java.util.LinkedHashMap java.util.LinkedHashSet java.util.LinkedList java.util.List "
          + "java.util.Map java.util.Map$Entry java.util.Objects java.util.Optional java.util.Set")
                 .split(" "));

  private final Overrides overrides = new Overrides();
  private final Map<String, Work> byKey = new LinkedHashMap<>();

  /** One loader, while its classes are being prepared. */
  private final class Work {
    final LoaderProfile profile;
    final DonorLoader donor = new DonorLoader(this::find);
    final Map<String, Class<?>> defined = new LinkedHashMap<>();
    final Map<Class<?>, File> jarsOfClasses = new HashMap<>();
    final Set<String> tried = new HashSet<>();
    final List<LinkedClass> linked = new ArrayList<>();
    final Map<Class<?>, Set<Class<?>>> loadedByVerifier = new HashMap<>();
    Set<Class<?>> recentlyFound = new HashSet<>();
    JarSearch files;

    Work(LoaderProfile profile) {
      this.profile = profile;
      files = new JarSearch(profile.digests);
      for (String jar : profile.jars) {
        Host.watch(new File(jar));
        files.search(new File(jar));
      }
    }

    /** Answers as the real loader did. For any other name there is no answer, so no class is verified on a guess. */
    Class<?> find(String name) {
      if (profile.digests.containsKey(name)) {
        Class<?> type = define(name);
        if (type != null) {
          recentlyFound.add(type);
        }
        return type;
      }
      String source = profile.imports.get(name);
      if (LoaderProfile.BUILT_IN.equals(source)) {
        Class<?> type = findBuiltIn(name);
        // To link a subclass, the JVM would link this one, and load more of the class path for that.
        return type == null || type.getModule().isNamed() || Preloader.linkedClasses().contains(type) ? type : null;
      }
      return byKey.containsKey(source) ? byKey.get(source).define(name) : null;
    }

    Class<?> define(String name) {
      JarSearch.Found file = files.get(profile.digests.get(name));
      if (file != null && !name.startsWith("java.") && tried.add(name)) {
        try {
          defined.put(name, Unsafe.getUnsafe().defineClass(name, file.bytes(), 0, file.bytes().length, donor, null));
          jarsOfClasses.put(defined.get(name), file.jar());
        } catch (LinkageError e) {
          // The JVM may have noted the class's package, and we can reach that only through a class in it.
          LoaderData.defineEmptyClass(donor, name + "$Zygote", null);
        }
      }
      return defined.get(name);
    }

    /** The JVM asks for one of the loader's own classes every time, as long as its view does not have the class. */
    void link(Class<?> type) {
      recentlyFound = new HashSet<>();
      if (!overrides.needLoaderConstraints(type) && Preloader.link(type)) {
        loadedByVerifier.put(type, recentlyFound);
        AheadOfTime.resolveConstants(type, this::isBasic);
        linked.add(new LinkedClass(type, profile.hotMethods.get(type.getName())));
      }
      recentlyFound = new HashSet<>();
    }

    boolean isBasic(String name) {
      return BASIC_CLASSES.contains(name) && LoaderProfile.BUILT_IN.equals(profile.imports.get(name));
    }

    List<Class<?>> basicClasses() {
      return BASIC_CLASSES.stream().filter(this::isBasic).<Class<?>>map(this::find).toList();
    }
  }

  void add(LoaderProfile profile) {
    byKey.put(profile.key, new Work(profile));
  }

  /**
   * Returns how many classes it has found. The JVM needs a full collection afterwards; see {@link
   * LoaderData#withView}.
   */
  int defineAndLink() {
    int count = 0;
    for (Work work : byKey.values()) {
      work.profile.digests.keySet().forEach(work::define);
      count += work.defined.size();
    }
    linkInViews(List.copyOf(byKey.values()), 0);
    Set<Class<?>> linked = new HashSet<>(Preloader.linkedClasses());
    byKey.values().forEach(work -> work.linked.forEach(each -> linked.add(each.type())));
    for (Work work : byKey.values()) {
      CallSiteLinking.link(work.profile.callSites, work.donor, linked, work.donor.lambdas);
    }
    Set<String> jars = new LinkedHashSet<>();
    for (Work work : byKey.values()) {
      work.donor.seal(work.basicClasses());
      work.files = null;
      jars.addAll(work.profile.jars);
      jars.addAll(work.profile.searchedJars);
    }
    KeptJars.keep(jars);
    return count;
  }

  /** Call this before anything is compiled, since the JIT may inline the only implementation of a method anywhere. */
  void forbidInlining() {
    for (Work work : byKey.values()) {
      work.linked.forEach(each -> AheadOfTime.forbidInlining(each.type(), true));
    }
  }

  /** Compiles the hot methods, and offers each donor to the loader that the program will create. */
  void compileAndOffer() {
    // The JIT takes the final fields of a Class for constants, and we change those that name its loader.
    AheadOfTime.forbidInlining(Class.class, false);
    Set<String> ambiguous = namesInSeveralFamilies();
    for (Work work : byKey.values()) {
      compile(work, ambiguous);
      if (!work.defined.isEmpty()) {
        CustomLoaders.offer(work.profile, work.donor);
      }
    }
  }

  void runPureInitializers() {
    for (Work work : byKey.values()) {
      List<Class<?>> visible = new ArrayList<>(work.defined.values());
      visible.addAll(work.basicClasses());
      LoaderData.withView(work.donor, visible, () -> PureInitializers.run(work.linked));
    }
  }

  /** A loader constraint names two loaders, so every loader has its view before any class is linked. */
  private static void linkInViews(List<Work> all, int next) {
    if (next < all.size()) {
      LoaderData.withView(all.get(next).donor, List.of(), () -> linkInViews(all, next + 1));
      return;
    }
    for (Work work : all) {
      work.defined.values().forEach(work::link);
    }
  }

  private static void compile(Work work, Set<String> ambiguous) {
    List<Class<?>> visible = new ArrayList<>();
    work.defined.forEach((name, type) -> {
      boolean isSeenByCompiler = !ambiguous.contains(name) && findBuiltIn(name) == null;
      work.donor.add(
          type, work.profile.digests.get(name), isSeenByCompiler, work.loadedByVerifier.getOrDefault(type, Set.of()));
      if (isSeenByCompiler) {
        visible.add(type);
      }
    });
    References.resolve(work.linked, visible, work.jarsOfClasses::get);
    visible.addAll(work.basicClasses());
    LoaderData.withView(work.donor, visible, () -> AheadOfTime.compile(work.linked, false));
    Set<String> taken = AheadOfTime.classesTakenBy(work.linked);
    visible.removeIf(type -> type.getClassLoader() == work.donor && taken.contains(type.getName()));
    LoaderData.withView(work.donor, visible, () -> AheadOfTime.compile(work.linked, true));
  }

  /** A loader may get such a class from another loader in one run, and define it in the next. */
  private Set<String> namesInSeveralFamilies() {
    Map<String, String> families = new HashMap<>();
    Set<String> names = new HashSet<>();
    for (Work work : byKey.values()) {
      String family = work.profile.family();
      for (String name : work.profile.digests.keySet()) {
        if (!families.computeIfAbsent(name, key -> family).equals(family)) {
          names.add(name);
        }
      }
    }
    return names;
  }

  /** Loads no class of the class path, because the template has chosen with care which of those it may load. */
  private static Class<?> findBuiltIn(String name) {
    Class<?> loaded = AheadOfTime.loadedClass(ClassLoader.getSystemClassLoader(), name);
    try {
      return loaded != null ? loaded : Class.forName(name, false, ClassLoader.getPlatformClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      return null;
    }
  }
}
