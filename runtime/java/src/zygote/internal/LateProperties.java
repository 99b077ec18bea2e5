package zygote.internal;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The JDK reads many system properties only at their first use, so under java a program can still set them in main. The
 * template has already made the JDK read some of them. This class lists each of those, and either makes the JDK read it
 * again or says why that is not needed.
 */
final class LateProperties {
  /**
   * {@link CacheRepairs} clears what the JDK computed from these properties, so the JDK reads them again when the
   * program first needs them.
   */
  private static final List<String> FORGOTTEN = List.of("java.protocol.handler.pkgs", "user.language.format",
      "user.script.format", "user.country.format", "user.variant.format", "user.extensions.format",
      "sun.reflect.noInflation", "sun.reflect.inflationThreshold", "jdk.reflect.useDirectMethodHandle",
      "jdk.reflect.useNativeAccessorOnly", "jdk.disableSerialConstructorChecks");

  /** The repairs read these properties in order to give each child its own values. */
  private static final List<String> OF_CHILD =
      List.of("user.dir", "user.name", "user.home", "user.timezone", "sun.stdout.encoding", "sun.stderr.encoding");

  /**
   * Under java, the JDK also reads these properties before main, or else they describe the JVM itself and a program
   * should not set them.
   */
  private static final List<String> FIXED = List.of("user.language", "user.region", "user.script", "user.country",
      "user.variant", "user.extensions", "java.locale.useOldISOCodes", "sun.jnu.encoding", "native.encoding",
      "java.home", "os.name", "java.specification.version", "sun.arch.data.model");

  /** These properties choose only how the JDK finds and maps its own modules. */
  private static final List<String> WITHOUT_EFFECT =
      List.of("jdk.image.use.jvm.map", "jdk.image.map.all", "jdk.system.module.finder.disableFastPath");

  /**
   * Only javac's warm-up reads these properties. When java runs a source file, javac has also read them before main.
   */
  private static final List<String> OF_JAVAC = List.of("java.nio.file.spi.DefaultFileSystemProvider",
      "java.util.Arrays.useLegacyMergeSort", "resource.bundle.debug", "sun.net.trustNameService",
      "jdk.includeInExceptions", "java.security.properties", "jdk.io.permissionsUseCanonicalPath", "nonBatchMode",
      "java.endorsed.dirs", "java.ext.dirs", "java.net.preferIPv4Stack", "jdk.nio.maxCachedBufferSize");

  // When the JVM loads a new subclass, it discards the compiled code that assumed that there was none. So we create
  // this subclass of ConcurrentHashMap early, before the template has had that code compiled.
  private final ObservedTable table = new ObservedTable(this::noticeChange);
  private final Map<String, Runnable> whenSet = new HashMap<>();
  private final OpenedJars jars;
  private Set<String> untreated;
  private boolean isZoneChosen;

  LateProperties(OpenedJars jars) {
    this.jars = jars;
  }

  /**
   * Stops the {@link PropertyTrace}, and starts to watch for changes to the system properties. Logs each property that
   * the template has read but that this class does not know, as may happen after an update of the JDK.
   */
  void install(boolean hasRunJavac) {
    PropertyTrace.stop();
    untreated = PropertyTrace.names();
    List.of(FORGOTTEN, OF_CHILD, FIXED, WITHOUT_EFFECT).forEach(untreated::removeAll);
    if (hasRunJavac) {
      untreated.removeAll(OF_JAVAC);
    }
    chooseInitializers();
    for (String name : untreated) {
      Host.log("the template has read the property " + name + ", so give it with -D rather than set it in main");
    }
    Readings.noteListingOfProperties(); // This initializes the class, which must not happen inside a look-up.
    table.takeOver(PropertyTrace.TABLE.get(PropertyTrace.SYSTEM_PROPERTIES));
    PropertyTrace.TABLE.set(PropertyTrace.SYSTEM_PROPERTIES, table);
  }

  /**
   * Static initializers read these properties into constants. When the program sets one of the properties, we run the
   * initializer again.
   */
  private void chooseInitializers() {
    readAgain(initializers("java.lang.invoke.InnerClassLambdaMetafactory"), "jdk.internal.lambda.dumpProxyClasses",
        "jdk.internal.lambda.disableEagerInitialization", "jdk.invoke.LambdaMetafactory.dumpProxyClassFiles");
    readAgain(initializers("sun.net.www.protocol.file.FileURLConnection"), "jdk.net.file.ftpfallback");
    readAgain(initializers("java.lang.ProcessImpl"), "jdk.lang.Process.launchMechanism");

    readAgainBeforeJars(initializers("java.util.zip.ZipFile"), "jdk.util.zip.disableZip64ExtraFieldValidation");
    readAgainBeforeJars(
        initializers("java.util.jar.JarFile"), "jdk.util.jar.version", "jdk.util.jar.enableMultiRelease");
    readAgainBeforeJars(initializers("sun.security.util.SignatureFileVerifier"), "jdk.jar.maxSignatureFileSize",
        "sun.security.util.jar.signer.cache.size");
    readAgainBeforeJars(ProcessRepairs::allowChangeOfDirectory, "sun.nio.fs.chdirAllowed");
    if (Release.HAS_JAR_INDEX) {
      readAgainBeforeJars(initializers("jdk.internal.util.jar.JarIndex"), "sun.misc.JarIndex.metaInfFilenames");
    }
    if (Release.HAS_VIRTUAL_THREADS) {
      readAgainBeforeJars(initializers("java.lang.ThreadLocal"), "jdk.traceVirtualThreadLocals");
    }
    Runnable readDebugAgain = initializers("sun.security.util.Debug", "sun.security.util.SignatureFileVerifier");
    if (Release.READS_SECURITY_DEBUG_EARLY) {
      readDebugAgain = () -> {};
    }
    readAgainBeforeJars(readDebugAgain, "java.security.debug", "java.security.auth.debug");
  }

  /**
   * Arranges for the action to run when the program sets one of the properties, if the trace has recorded it. A
   * property that the JVM read during its own start is not in the trace. Setting that one in main has no effect under
   * java either.
   */
  private void readAgain(Runnable action, String... properties) {
    for (String property : properties) {
      if (untreated.remove(property)) {
        whenSet.put(property, action);
      }
    }
  }

  /**
   * Like {@link #readAgain}, for properties that java reads when it opens the first jar of the class path. The action
   * runs only if the program has not opened a jar yet. If the main class is in a jar, it has done so before main.
   */
  private void readAgainBeforeJars(Runnable action, String... properties) {
    readAgain(() -> {
      if (!jars.hasOpenedJar()) {
        jars.abandon();
        action.run();
      }
    }, properties);
  }

  private static Runnable initializers(String... classNames) {
    return () -> {
      for (String name : classNames) {
        Class<?> type = Internals.of(name).type;
        try {
          Host.reinitialize(type);
        } catch (RuntimeException badValue) {
          // Under java, setting a property never fails.
        }
        for (Class<?> member : type.getNestMembers()) {
          Host.discardCompiledCode(member);
        }
      }
    };
  }

  /** Returns the value of user.timezone if TimeZone wrote it there, or null if it is unset or the program set it. */
  String zoneThatJdkFound() {
    return isZoneChosen ? null : System.getProperty("user.timezone");
  }

  private void noticeChange(Object name) {
    if (name.equals("user.timezone")) {
      // TimeZone holds the lock of its class while it finds the default zone and writes this property.
      isZoneChosen |= !Thread.holdsLock(TimeZone.class);
    }
    Runnable action = whenSet.get(name);
    if (action != null) {
      action.run();
    }
  }

  /** The map inside the system properties. It tells Readings of each read, and the observer of each new value. */
  @SuppressWarnings("serial") // Properties serializes its entries, and never this map.
  private static final class ObservedTable extends ConcurrentHashMap<Object, Object> {
    private final Consumer<Object> observer;

    ObservedTable(Consumer<Object> observer) {
      this.observer = observer;
    }

    /**
     * Takes over the other map's internal array instead of copying its entries. The size of that array determines the
     * order of iteration, which must stay the same as under java.
     */
    void takeOver(Object other) {
      Internals map = Internals.of(ConcurrentHashMap.class.getName());
      for (String field : List.of("table", "baseCount", "sizeCtl")) {
        map.field(field).copy(other, this);
      }
    }

    @Override
    public Object get(Object name) {
      Object value = super.get(name);
      Readings.noteProperty(name, value);
      return value;
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
      Readings.noteListingOfProperties();
      return super.entrySet();
    }

    @Override
    public KeySetView<Object, Object> keySet() {
      Readings.noteListingOfProperties();
      return super.keySet();
    }

    @Override
    public Collection<Object> values() {
      Readings.noteListingOfProperties();
      return super.values();
    }

    @Override
    public void forEach(BiConsumer<? super Object, ? super Object> action) {
      Readings.noteListingOfProperties();
      super.forEach(action);
    }

    @Override
    public Object put(Object name, Object value) {
      Object old = super.put(name, value);
      if (!Objects.equals(old, value)) {
        observer.accept(name);
      }
      return old;
    }

    @Override
    public Object putIfAbsent(Object name, Object value) {
      Object old = super.putIfAbsent(name, value);
      if (old == null) {
        observer.accept(name);
      }
      return old;
    }

    @Override
    public void putAll(Map<?, ?> entries) {
      entries.forEach(this::put);
    }
  }
}
