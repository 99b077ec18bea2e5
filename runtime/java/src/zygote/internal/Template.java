package zygote.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import zygote.internal.AheadOfTime.LinkedClass;
import zygote.jni.CalledByNative;

/** The Java steps in the life of the template and its children, in the order in which native code calls them. */
final class Template {
  private final Counters counters = new Counters();
  private final ThreadAudit threads = new ThreadAudit();
  private final BootClasses bootClasses;
  private final SystemClassPath classPath;
  private final LateProperties lateProperties;
  private LoaderPreloading loaders;
  private Repairs repairs;
  private boolean hasRunJavac;

  @CalledByNative
  Template(String[] classPathEntries, String jarOfBootClasses) {
    CallSites.install();
    bootClasses = new BootClasses(jarOfBootClasses);
    StandardStreams.restore();
    classPath = new SystemClassPath(classPathEntries);
    ManifestGrants.applyIfAsked(classPathEntries);
    lateProperties = new LateProperties(classPath.jars);
    ModulePath.watch();
    ShutdownHooks.install();
    MappedFiles.install();
    Agents.install();
  }

  /** Returns the class that runtime/hotspot/white_box.h needs. No program can find it. */
  @CalledByNative
  Class<?> defineWhiteBox() {
    Class<?> type = bootClasses.define("jdk.test.whitebox.WhiteBox");
    HiddenClasses.hideForGood(type);
    return type;
  }

  @CalledByNative
  static ThreadGroup systemThreadGroup() {
    return Thread.currentThread().getThreadGroup().getParent();
  }

  /**
   * Loads the classes of the profile, and returns how many it found. It leaves out the classes of the class path if a
   * module could notice them; see {@link ModulePath}.
   *
   * <p>If the profile was learned and not given by the user, it also leaves out the classes in folders. A folder that
   * only a manifest names may be one that a build keeps rewriting.
   */
  @CalledByNative
  int loadProfile(String[] names, boolean wasLearned) {
    if (CoverageAgent.isExpected()) {
      return CoverageAgent.preload(names);
    }
    if (ModulePath.mayPatchClasses()) {
      return Preloader.loadAndLink(ModulePath.without(names), ClassLoader.getPlatformClassLoader());
    }
    return classPath.load(names, wasLearned);
  }

  /** Takes the call sites of the classes that {@link #loadProfile} has loaded. It loads no others. */
  @CalledByNative
  static void linkCallSites(String[] sites) {
    CallSiteLinking.link(
        List.of(sites), Preloader.finderOfLoadedClasses(), Preloader.linkedClasses(), ReadyLambdas.BUILT_IN);
  }

  @CalledByNative
  void addLoader(LoaderProfile profile) {
    if (CoverageAgent.isExpected()) {
      return; // The agent rewrites every class of such a loader.
    }
    if (loaders == null) {
      loaders = new LoaderPreloading();
    }
    loaders.add(profile);
  }

  /** Loads the classes of the loaders that have been added, and returns how many it found. */
  @CalledByNative
  int loadClassesOfLoaders() {
    return loaders == null ? 0 : loaders.defineAndLink();
  }

  /** Takes the names of the profile's classes and, in the same order, their hot methods. */
  @CalledByNative
  void compileAhead(String[] names, String[] methods) {
    Map<String, String> methodsByClass = new HashMap<>();
    for (int i = 0; i < names.length; i++) {
      methodsByClass.put(names[i], methods[i]);
    }
    List<LinkedClass> classes = new ArrayList<>();
    for (Class<?> type : Preloader.linkedClasses()) {
      classes.add(new LinkedClass(type, methodsByClass.get(type.getName())));
    }
    if (loaders != null) {
      loaders.forbidInlining();
    }
    AheadOfTime.compileBuiltIn(classes);
    if (loaders != null) {
      loaders.compileAndOffer();
      loaders.runPureInitializers();
      loaders = null;
    }
    PureInitializers.run(classes);
    AheadOfTime.finish();
  }

  @CalledByNative
  void warmJdk(int rounds, String ownJar) {
    try {
      JdkWorkload.run(rounds, ownJar);
    } catch (Throwable e) {
      throw NotForkableException.withTrace("warming up the JDK failed", e);
    }
  }

  @CalledByNative
  void warmJavac(int round, String sampleFolder, String outputFolder) {
    // Otherwise javac would run the annotation processors and file system providers that it finds on the class path.
    classPath.jars.emptyClassPath();
    JavacWorkload.run(round, sampleFolder, outputFolder);
    hasRunJavac = true;
  }

  /**
   * Undoes what a program could notice of the profile and of our workloads. It is called before any of the program's
   * code runs in the template.
   */
  @CalledByNative
  void hideBootEffects() {
    classPath.hideWhatIsLoaded(bootClasses);
    Preloader.linkedClasses().clear();
    Definitions.install();
    CacheRepairs.forgetLookUps();
    counters.restore();
  }

  @CalledByNative
  void watchLateProperties() {
    Counters beforeOurOwnCode = new Counters();
    lateProperties.install(hasRunJavac);
    beforeOurOwnCode.restore();
  }

  @CalledByNative
  void loadLibrary(String path) {
    VendorLibraries.load(path);
  }

  @CalledByNative
  int preload(String[] names, boolean isStandIn) {
    return Preloader.initialize(names, isStandIn);
  }

  /** Checks that the template can be forked, and prepares the repairs. Returns the names of the live Java threads. */
  @CalledByNative
  String[] prepareToFreeze(boolean avoidsCollection) {
    Counters beforeOurOwnCode = new Counters();
    threads.awaitQuiet(avoidsCollection);
    StandardStreams.flushAndAudit();
    ShutdownHooks.audit();
    if (hasSecurityManager()) {
      throw new NotForkableException(
          "the preload or warm-up installed a security manager, which would stop the repairs in a child");
    }
    classPath.stopWatching();
    repairs = new Repairs(classPath, lateProperties);
    CoverageAgent.finishBoot();
    String[] names = ThreadAudit.liveThreads().stream().map(Thread::getName).toArray(String[] ::new);
    beforeOurOwnCode.restore();
    return names;
  }

  void surveyForRepairs() {
    repairs.survey();
  }

  /**
   * Calls the deprecated method directly. Reflection would read the method's annotation, which creates a
   * java.lang.reflect.Proxy class and so uses up the name that the program's first one should get.
   */
  @SuppressWarnings("removal")
  static boolean hasSecurityManager() {
    return System.getSecurityManager() != null;
  }

  @CalledByNative
  static void collectGarbage() {
    System.gc();
  }

  @CalledByNative
  void afterFork() {
    repairs.runAfterFork();
  }

  @CalledByNative
  void prepare(AppliedRequest request) {
    repairs.runFor(request);
  }

  @CalledByNative
  void replaceClassPath(String[] entries) {
    classPath.replace(entries);
  }

  /** Loads the class, which runs none of its code. */
  @CalledByNative
  static void requireClass(String name) {
    try {
      Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new NotForkableException("cannot load the main class: " + e);
    }
  }
}
