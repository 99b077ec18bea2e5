package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import zygote.internal.Internals.Call;

/**
 * The system class loader's search path. It has the template's entries and then those that a child appends, unless the
 * child replaces it with a class path that has the template's entries among others.
 */
final class SystemClassPath {
  /**
   * A jar that a manifest names keeps the URL that it has there, and a program can see that URL. So zjava sets this
   * property to the URL of each entry, followed by a space. An empty URL stands for that of the entry's canonical path.
   */
  static final String URLS_PROPERTY = "zygote.classPathUrls";

  private static final Internals SEARCH_PATH = Internals.of("jdk.internal.loader.URLClassPath");
  private static final Call DECODE = Internals.of("sun.net.www.ParseUtil").method("decode", String.class);

  private final Call addUrl = SEARCH_PATH.method("addURL", URL.class);
  private final Call toFileUrl = SEARCH_PATH.method("toFileURL", String.class);
  private final Call parseClassPath =
      Internals.of("jdk.internal.loader.URLClassPath$JarLoader").method("parseClassPath", URL.class, String.class);
  private final Object searchPath =
      Internals.of("jdk.internal.loader.BuiltinClassLoader").field("ucp").get(ClassLoader.getSystemClassLoader());
  @SuppressWarnings("unchecked") private final List<URL> path = (List<URL>) SEARCH_PATH.field("path").get(searchPath);
  private final Map<String, URL> urlsOfEntries = new HashMap<>();
  private final ClassFolders classFolders = new ClassFolders();
  private final Set<File> seen = new HashSet<>();
  private final List<File> folders = new ArrayList<>();
  private final Map<File, Manifest> manifests = new HashMap<>();
  private final Set<File> signed = new HashSet<>();
  private final SignedJars signedJars = new SignedJars();
  private Packages packages = new Packages();
  private boolean hasWithheldFolders;

  final OpenedJars jars = new OpenedJars(searchPath, classFolders);

  /**
   * The JVM boots with an empty class path, which it takes to mean its working directory. This constructor replaces
   * that entry with the given ones.
   */
  SystemClassPath(String[] entries) {
    path.clear();
    String givenUrls = System.clearProperty(URLS_PROPERTY);
    String[] spellings = givenUrls == null ? new String[0] : givenUrls.split(" ");
    for (int i = 0; i < entries.length; i++) {
      URL url = (URL) toFileUrl.invoke(null, entries[i]);
      urlsOfEntries.put(entries[i], url);
      boolean isSpelled = i < spellings.length && !spellings[i].isEmpty();
      addUrl.invoke(searchPath, isSpelled ? ((URL[]) parseClassPath.invoke(null, url, spellings[i]))[0] : url);
    }
    System.setProperty("java.class.path", String.join(File.pathSeparator, entries));
    for (URL url : (URL[]) SEARCH_PATH.method("getURLs").invoke(searchPath)) {
      survey(url);
    }
    jars.openAll();
    startWatching();
  }

  static String decode(String urlPath) {
    return (String) DECODE.invoke(null, urlPath);
  }

  static File fileOf(URL url) {
    return new File(decode(url.getFile()));
  }

  /** Begins an app's class path, which has these entries after the template's. */
  void append(String[] entries) {
    inspectOwnFolders();
    for (String entry : entries) {
      addUrl.invoke(searchPath, toFileUrl.invoke(null, entry));
    }
  }

  /** Gives an app this class path instead. None of the program's code may have run in the template. */
  void replace(String[] entries) {
    path.clear();
    jars.emptyClassPath();
    for (String entry : entries) {
      // Finding a canonical path takes a system call for each of its parts.
      URL url = urlsOfEntries.containsKey(entry) ? urlsOfEntries.get(entry) : (URL) toFileUrl.invoke(null, entry);
      if (url != null) {
        path.add(url);
        jars.addLast(url);
        jars.inspectIfFolder(url);
      }
    }
  }

  /** Returns the manifest of a jar. Returns null for a folder, and for a jar that has no manifest. */
  Manifest manifestOf(URL entry) {
    return manifests.get(fileOf(entry));
  }

  /**
   * Loads and links the classes, except those of packages that the class path describes in more than one way (see
   * {@link Packages}). Returns how many classes it found.
   *
   * <p>With {@code isOnlyFromJars}, the template does not depend on what the folders hold.
   */
  int load(String[] names, boolean isOnlyFromJars) {
    folders.forEach(packages::addFolder);
    signedJars.suspendChecks((List<?>) SEARCH_PATH.field("loaders").get(searchPath), signed);
    if (isOnlyFromJars) {
      stopWatching();
      jars.withholdFolders();
      hasWithheldFolders = true;
    }
    return packages.loadUndisputed(() -> Preloader.loadAndLink(names, ClassLoader.getSystemClassLoader()));
  }

  /** Makes the class loader look as it does when java starts, with no class loaded and no entry open. */
  void hideWhatIsLoaded(BootClasses bootClasses) {
    List<Class<?>> loaded = loadedClasses();
    classFolders.notePreloaded(loaded, packages);
    if (!loaded.isEmpty()) {
      ClassFolders.rehearse();
    }
    HiddenClasses.hideAll(this, bootClasses);
    HiddenClasses.awaitDefinitions(signedJars.resumeChecks(loaded));
    jars.rewind();
    jars.mindFolders();
    startWatching();
    inspectOwnFolders();
    manifests.clear(); // The manifests would take up room in the program's heap.
    packages = null;
  }

  private static List<Class<?>> loadedClasses() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    List<Class<?>> classes = new ArrayList<>();
    for (Object each : ((List<?>) Internals.of("java.lang.ClassLoader").hiddenReference(loader, "classes")).toArray()) {
      if (each instanceof Class<?> type && type.getModule() == loader.getUnnamedModule()) {
        classes.add(type);
      }
    }
    return classes;
  }

  /** If the template has searched its folders, it watches them, and is never used after they have changed. */
  private void inspectOwnFolders() {
    classFolders.forgetInspections();
    for (int i = 0; hasWithheldFolders && i < folders.size(); i++) {
      classFolders.inspect(folders.get(i));
    }
  }

  private void startWatching() {
    if (!folders.isEmpty()) {
      jars.setObserver(FolderWatch.emptyFolderThatWatches(folders));
    }
  }

  void stopWatching() {
    jars.setObserver(null);
  }

  private void survey(URL url) {
    File file = fileOf(url);
    if (!url.getProtocol().equals("file") || !seen.add(file)) {
      return;
    }
    if (url.getFile().endsWith("/")) {
      folders.add(file);
      return;
    }
    Host.watch(file);
    try (JarFile jar = new JarFile(file, false)) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();
      if (names.stream().anyMatch(SystemClassPath::isSignature)) {
        signed.add(file);
      }
      Manifest manifest = jar.getManifest();
      manifests.put(file, manifest);
      packages.addJar(names, manifest, url);
      String more = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (more != null && parseClassPath.invoke(null, url, more) instanceof URL[] entries) {
        for (URL entry : entries) {
          survey(entry);
        }
      }
    } catch (IOException | IllegalStateException unusable) {
      // The class loader skips such a jar too. The jar is watched, so the template is rebuilt if the jar is fixed.
    }
  }

  static boolean isSignature(String name) {
    return name.regionMatches(true, 0, "META-INF/", 0, 9) && name.toUpperCase(Locale.ROOT).endsWith(".SF");
  }
}
