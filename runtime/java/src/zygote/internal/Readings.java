package zygote.internal;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import zygote.internal.Internals.Slot;
import zygote.jni.CalledByNative;

/**
 * Notes which variables and properties a preload list or a warm-up reads, and whether it uses the working directory.
 * It is public only because classes of the JDK call three of its methods in place of reading their fields.
 */
public final class Readings {
  private static final Slot IO_DIRECTORY = Internals.of("java.io.UnixFileSystem").field("userDir");
  private static final Slot NIO_DIRECTORY = Internals.of("sun.nio.fs.UnixFileSystem").field("defaultDirectory");
  private static final Slot VARIABLES_OF_BUILDER = Internals.of("java.lang.ProcessBuilder").field("environment");
  private static final Slot MAP_IN_VIEW = Internals.of("java.util.Collections$UnmodifiableMap").field("m");

  private static final Set<String> variables = ConcurrentHashMap.newKeySet();
  private static final Map<String, Optional<Object>> properties = new ConcurrentHashMap<>();
  private static volatile boolean hasListedVariables;
  private static volatile boolean hasListedProperties;
  private static volatile boolean hasUsedDirectory;
  private static volatile boolean isActive;

  private Readings() {}

  public static String userDir(Object fileSystem) {
    hasUsedDirectory = true;
    return (String) IO_DIRECTORY.get(fileSystem);
  }

  public static byte[] defaultDirectory(Object fileSystem) {
    hasUsedDirectory = true;
    return (byte[]) NIO_DIRECTORY.get(fileSystem);
  }

  /** ProcessBuilder.environment() copies all variables into this field, and does not use the map that we watch. */
  public static Map<String, String> environment(Object builder) {
    hasListedVariables = true;
    @SuppressWarnings("unchecked") Map<String, String> copy = (Map<String, String>) VARIABLES_OF_BUILDER.get(builder);
    return copy;
  }

  @CalledByNative
  static void start() {
    @SuppressWarnings("unchecked") Map<String, String> real = (Map<String, String>) MAP_IN_VIEW.get(System.getenv());
    MAP_IN_VIEW.set(System.getenv(), new WatchedEnvironment(real));
    isActive = true;
  }

  @CalledByNative
  static void stop() {
    isActive = false;
    MAP_IN_VIEW.set(System.getenv(), ((WatchedEnvironment) MAP_IN_VIEW.get(System.getenv())).real);
  }

  /** Lets the warm-up find its command and its class path where an app finds its own. */
  @CalledByNative
  static void setCommand(String command, String classPath) {
    System.setProperty("java.class.path", classPath);
    System.setProperty("sun.java.command", command);
  }

  static void noteProperty(Object name, Object value) {
    if (!isActive) {
      return;
    }
    if (name.equals("user.dir")) {
      hasUsedDirectory |= !isReadByFilePermission();
      return;
    }
    if (name.equals("user.timezone")) {
      variables.add("TZ");
    }
    properties.putIfAbsent(name.toString(), Optional.ofNullable(value));
  }

  static void noteListingOfProperties() {
    if (isActive) {
      hasListedProperties = hasUsedDirectory = true;
      System.getProperty("java.class.path"); // This notes its value.
    }
  }

  /** The class loader initializes that class, and a repair corrects what it has read. */
  private static boolean isReadByFilePermission() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals("java.io.FilePermission")) {
        return true;
      }
    }
    return false;
  }

  @CalledByNative
  static String[] variableNames() {
    return variables.stream().sorted().toArray(String[] ::new);
  }

  /** Returns NAME=VALUE for each property that was read, or only NAME if it was not set. */
  @CalledByNative
  static String[] propertiesRead() {
    List<String> entries = new ArrayList<>();
    new TreeMap<>(properties)
        .forEach((name, value) -> entries.add(value.isPresent() ? name + "=" + value.get() : name));
    return entries.stream().map(entry -> entry.replace('\0', ' ')).toArray(String[] ::new);
  }

  @CalledByNative
  static boolean hasListedVariables() {
    return hasListedVariables;
  }

  @CalledByNative
  static boolean hasListedProperties() {
    return hasListedProperties;
  }

  @CalledByNative
  static boolean hasUsedDirectory() {
    return hasUsedDirectory;
  }

  private static final class WatchedEnvironment extends AbstractMap<String, String> {
    final Map<String, String> real;

    WatchedEnvironment(Map<String, String> real) {
      this.real = real;
    }

    @Override
    public String get(Object name) {
      String value = real.get(name);
      variables.add(name.toString().replace('\0', ' '));
      return value;
    }

    @Override
    public boolean containsKey(Object name) {
      return get(name) != null;
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
      hasListedVariables = true;
      return real.entrySet();
    }

    @Override
    public Set<String> keySet() {
      hasListedVariables = true;
      return real.keySet();
    }

    @Override
    public Collection<String> values() {
      hasListedVariables = true;
      return real.values();
    }
  }
}
