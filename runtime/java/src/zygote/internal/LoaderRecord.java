package zygote.internal;

import java.io.IOException;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipFile;
import zygote.jni.CalledByNative;

/**
 * The classes that one of the program's loaders has defined in this run. A profile gets only those that came from a
 * jar, and never their bytes, because a class that a program generates may hold its user's data.
 */
final class LoaderRecord {
  /** A loader that gives no source for fewer classes than this has probably generated them. */
  private static final int FEWEST_WITHOUT_SOURCE = 20;

  private final String key;
  private final Map<String, String> digests = new HashMap<>();
  private final Map<String, List<String>> namesBySource = new HashMap<>();

  LoaderRecord(String key) {
    this.key = key;
  }

  synchronized void add(String name, String digest, ProtectionDomain domain) {
    if (digests.putIfAbsent(name, digest) != null) {
      return; // The JVM refuses a second definition.
    }
    CodeSource code = domain == null ? null : domain.getCodeSource();
    URL location = code == null ? null : code.getLocation();
    String source = location == null ? "" : location.getFile();
    if (!namesBySource.containsKey(source)) {
      namesBySource.put(source, new ArrayList<>());
    }
    namesBySource.get(source).add(name);
  }

  @CalledByNative
  String key() {
    return key;
  }

  /** Returns the jars that the classes came from, and forgets the classes that came from none. */
  @CalledByNative
  synchronized String[] findJars() {
    Set<String> jars = new HashSet<>();
    for (Map.Entry<String, List<String>> source : namesBySource.entrySet()) {
      String url = source.getKey();
      Set<String> homeless = new HashSet<>(source.getValue());
      String named = LoaderIdentity.jarIn(url);
      if (named != null && url.contains("!")) { // The template searches within the jar.
        jars.add(named);
        continue;
      }
      // A generated class often claims the source of the class that it was made for.
      String[] candidates = named != null ? new String[] {named} : new String[0];
      if (url.isEmpty() && homeless.size() >= FEWEST_WITHOUT_SOURCE) {
        candidates = CustomLoaders.openedJars();
      }
      for (String jar : candidates) {
        if (!homeless.isEmpty() && removeThoseIn(jar, homeless)) {
          jars.add(jar);
        }
      }
      digests.keySet().removeAll(homeless);
    }
    return jars.toArray(new String[0]);
  }

  @CalledByNative
  static String[] jarsOpenedBy(ClassLoader loader) {
    return LoaderIdentity.jarsOpenedBy(loader).toArray(new String[0]);
  }

  /** Returns null for a class that is not to be recorded. */
  @CalledByNative
  synchronized String digestOf(ClassLoader loader, String name) {
    // A donor has only an unnamed module, and a package can be in only one of a loader's modules.
    return AheadOfTime.loadedClass(loader, name).getModule().isNamed() ? null : digests.get(name);
  }

  private static boolean removeThoseIn(String jar, Set<String> names) {
    int before = names.size();
    try (ZipFile zip = new ZipFile(jar)) {
      for (Iterator<String> each = names.iterator(); each.hasNext();) {
        if (zip.getEntry(each.next().replace('.', '/').concat(".class")) != null) {
          each.remove();
        }
      }
    } catch (IOException gone) {
      return false;
    }
    return names.size() < before;
  }
}
