package zygote.internal;

/**
 * Everything that the Java code knows about differences between JDK releases. No other class compares release numbers.
 * The C++ code has the same in base/jdk/releases.h, and docs/porting.md says how to add a release.
 */
final class Release {
  private static final int FEATURE = Runtime.version().feature();

  /** Standard output has the locale's charset only if it is a terminal. */
  static final boolean ENCODES_TERMINAL_APART = FEATURE < 18;

  /** Reflection generates numbered classes, and keeps its settings in separate fields rather than in one record. */
  static final boolean GENERATES_REFLECTION_CLASSES = FEATURE < 18;

  /** The JDK has virtual threads, which moved the counter for thread names and added a property to ThreadLocal. */
  static final boolean HAS_VIRTUAL_THREADS = FEATURE >= 21;

  /** The name of a lambda's class holds a running number. */
  static final boolean NUMBERS_LAMBDAS = FEATURE < 21;

  /** The field in which the JDK keeps what writes the classes of lambdas to files, if a property asks for that. */
  static final String LAMBDA_DUMPER_FIELD = FEATURE >= 21 ? "lambdaProxyClassFileDumper" : "dumper";

  /** The class loader reads a jar's INDEX.LIST. */
  static final boolean HAS_JAR_INDEX = FEATURE < 21;

  /** Java code can call native functions with no JNI library. */
  static final boolean HAS_FOREIGN_CALLS = FEATURE >= 21;

  /** The names of RandomAccessFile's native methods end with 0, since Java methods wrap them. */
  static final boolean WRAPS_FILE_NATIVES = FEATURE >= 21;

  /** The field in which java.io.File keeps its file system. */
  static final String FILE_SYSTEM_FIELD = FEATURE >= 21 ? "FS" : "fs";

  /** The launcher obeys Enable-Native-Access in a jar's manifest. */
  static final boolean GRANTS_NATIVE_ACCESS_BY_MANIFEST = FEATURE >= 22;

  /** The module and the package of the JDK's newer random generators. */
  static final String GENERATOR_MODULE = FEATURE >= 23 ? "java.base" : "jdk.random";

  static final String GENERATOR_PACKAGE = FEATURE >= 23 ? "jdk.internal.random" : "jdk.random";

  /** A program can install a security manager. */
  static final boolean HAS_SECURITY_MANAGER = FEATURE < 24;

  /** System.load prints a warning once, and then enables native access. */
  static final boolean WARNS_OF_NATIVE_ACCESS = FEATURE >= 24;

  /** A FileInputStream remembers whether it reads a regular file. */
  static final boolean REMEMBERS_REGULAR_FILES = FEATURE >= 25;

  /** The launcher reads java.security.debug before main, whatever the class path is. */
  static final boolean READS_SECURITY_DEBUG_EARLY = FEATURE < 25;

  private Release() {}
}
