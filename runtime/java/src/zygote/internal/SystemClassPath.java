package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collection;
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

/** The system class loader's search path, which has the template's entries and then those that a child appends. */
final class SystemClassPath {
  private static final Internals SEARCH_PATH = Internals.of("jdk.internal.loader.URLClassPath");
  private static final Call DECODE = Internals.of("sun.net.www.ParseUtil").method("decode", String.class);

  private final Call addFile = SEARCH_PATH.method("addFile", String.class);
  private final Call parseClassPath =
      Internals.of("jdk.internal.loader.URLClassPath$JarLoader").method("parseClassPath", URL.class, String.class);
  private final Object searchPath =
      Internals.of("jdk.internal.loader.BuiltinClassLoader").field("ucp").get(ClassLoader.getSystemClassLoader());
  private final Set<File> seen = new HashSet<>();
  private final List<File> folders = new ArrayList<>();
  private final Map<File, Manifest> manifests = new HashMap<>();
  private Packages packages = new Packages();
  private boolean hasSignedJar;

  final OpenedJars jars = new OpenedJars(searchPath);

  /**
   * The JVM boots with an empty class path, which it takes to mean its working directory. This constructor replaces
   * that entry with the given ones.
   */
  SystemClassPath(String[] entries) {
    ((Collection<?>) SEARCH_PATH.field("path").get(searchPath)).clear();
    append(entries);
    System.setProperty("java.class.path", String.join(File.pathSeparator, entries));
    for (URL url : (URL[]) SEARCH_PATH.method("getURLs").invoke(searchPath)) {
      survey(url);
    }
    jars.openAll();
    if (hasFolders()) {
      jars.setObserver(FolderWatch.emptyFolderThatWatches(folders));
    }
  }

  static String decode(String urlPath) {
    return (String) DECODE.invoke(null, urlPath);
  }

  static File fileOf(URL url) {
    return new File(decode(url.getFile()));
  }

  void append(String[] entries) {
    for (String entry : entries) {
      addFile.invoke(searchPath, entry);
    }
  }

  boolean hasFolders() {
    return !folders.isEmpty();
  }

  boolean hasSignedJar() {
    return hasSignedJar;
  }

  /** Returns the manifest of a jar. Returns null for a folder, and for a jar that has no manifest. */
  Manifest manifestOf(URL entry) {
    return manifests.get(fileOf(entry));
  }

  /**
   * Loads and links the classes, except those of packages that the class path describes in more than one way (see
   * {@link Packages}). Returns how many classes it found.
   */
  int load(String[] names) {
    folders.forEach(packages::addFolder);
    return packages.loadUndisputed(() -> Preloader.loadAndLink(names, ClassLoader.getSystemClassLoader()));
  }

  /** Makes the class loader look as it does when java starts, with no class loaded and no entry open. */
  void hideWhatIsLoaded(BootClasses bootClasses) {
    HiddenClasses.hideAll(this, bootClasses);
    jars.rewind();
    manifests.clear(); // The manifests would take up room in the program's heap.
    packages = null;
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
      hasSignedJar |= names.stream().anyMatch(SystemClassPath::isSignature);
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

  private static boolean isSignature(String name) {
    return name.regionMatches(true, 0, "META-INF/", 0, 9) && name.toUpperCase(Locale.ROOT).endsWith(".SF");
  }
}
