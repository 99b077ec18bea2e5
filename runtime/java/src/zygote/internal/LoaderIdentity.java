package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import zygote.internal.Internals.Slot;

/**
 * Recognizes a class loader from one run to the next, at the moment when it defines its first class. This reads only
 * fields, because a loader's methods are the program's code.
 *
 * <p>Loaders are of one family if they have the same class, the same first jar and the same first class, and as many
 * such loaders came before them in their runs. The rest of the key stands for all jars of the loader and its ancestors.
 * Folders are left out, since they tend to be the user's own.
 */
final class LoaderIdentity {
  private static final Internals CLASS_LOADER = Internals.of("java.lang.ClassLoader");
  private static final Slot SEARCH_PATH = Internals.of("java.net.URLClassLoader").field("ucp");
  private static final Slot URLS = Internals.of("jdk.internal.loader.URLClassPath").field("path");
  private static final Slot LOCK_OF_URLS = Internals.of("jdk.internal.loader.URLClassPath").field("unopenedUrls");
  private static final Slot OPENED = Internals.of("jdk.internal.loader.URLClassPath").field("loaders");
  private static final Slot URL_OF_OPENED = Internals.of("jdk.internal.loader.URLClassPath$Loader").field("base");
  private static final Map<String, Integer> FAMILY_SIZES = new HashMap<>();

  final String key;
  final boolean hasOwnJars;
  /** The folders that the loader and its ancestors search. */
  final List<File> folders = new ArrayList<>();
  private final List<String> jarUrls;

  /** Only one thread at a time may call this. */
  LoaderIdentity(ClassLoader loader, String firstClass) {
    jarUrls = jarUrlsOf(loader);
    hasOwnJars = !jarUrls.isEmpty();
    String family = digest(String.join("\n", firstClass, hasOwnJars ? jarUrls.get(0) : ""));
    family = String.join(":", loader.getClass().getName(), family);
    int earlier = FAMILY_SIZES.getOrDefault(family, 0);
    FAMILY_SIZES.put(family, earlier + 1);

    List<String> facts = new ArrayList<>(jarUrls);
    for (ClassLoader ancestor = parentOf(loader); ancestor != null; ancestor = parentOf(ancestor)) {
      List<String> more = jarUrlsOf(ancestor);
      facts.add(ancestor.getClass().getName());
      facts.addAll(more);
      jarUrls.addAll(more);
    }
    key = String.join("/", String.join(":", family, Integer.toString(earlier)), digest(String.join("\n", facts)));
  }

  static String loaderClassIn(String key) {
    return key.substring(0, Math.max(key.indexOf(':'), 0));
  }

  /** Returns the canonical paths of the jars that the loader and its ancestors search. */
  List<String> searchedJars() {
    List<String> paths = new ArrayList<>();
    for (String url : jarUrls) {
      paths.add(jarIn(url));
    }
    return paths;
  }

  /** Returns the canonical paths of the jars that a URLClassLoader has opened so far, also through a manifest. */
  static List<String> jarsOpenedBy(ClassLoader loader) {
    List<String> paths = new ArrayList<>();
    Object searchPath = loader instanceof URLClassLoader ? SEARCH_PATH.get(loader) : null;
    // Another thread may hold the lock of this list for good. Without the lock, the copy may end with nulls.
    for (Object entry : searchPath == null ? new Object[0] : ((List<?>) OPENED.get(searchPath)).toArray()) {
      String path = entry == null ? null : jarIn(((URL) URL_OF_OPENED.get(entry)).getFile());
      if (path != null) {
        paths.add(path);
      }
    }
    return paths;
  }

  /**
   * Takes what follows the protocol in a URL, such as "/a.jar" or "nested:/a.jar/!lib/b.jar!/". Returns the canonical
   * path of the outermost jar, or null if there is none.
   */
  static String jarIn(String url) {
    String lower = url.toLowerCase(Locale.ROOT).replace(".war", ".jar");
    for (int dot = lower.indexOf(".jar"); dot >= 0 && url.indexOf('/') >= 0; dot = lower.indexOf(".jar", dot + 1)) {
      try {
        File file = new File(SystemClassPath.decode(url.substring(url.indexOf('/'), dot + ".jar".length())));
        if (file.isFile()) {
          return file.getCanonicalPath();
        }
      } catch (IOException | RuntimeException malformed) {
        return null;
      }
    }
    return null;
  }

  private static ClassLoader parentOf(ClassLoader loader) {
    return (ClassLoader) CLASS_LOADER.hiddenReference(loader, "parent");
  }

  /** Adds the other entries to {@link #folders}. */
  private List<String> jarUrlsOf(ClassLoader loader) {
    List<String> urls = new ArrayList<>();
    Object searchPath = loader instanceof URLClassLoader ? SEARCH_PATH.get(loader) : null;
    if (searchPath == null) {
      return urls;
    }
    synchronized (LOCK_OF_URLS.get(searchPath)) {
      for (Object entry : (List<?>) URLS.get(searchPath)) {
        URL url = (URL) entry;
        if (url != null && url.getProtocol().equals("file") && url.getFile().endsWith("/")) {
          addFolder(url);
        } else if (url != null) {
          urls.add(url.getFile());
        }
      }
    }
    return urls;
  }

  private void addFolder(URL url) {
    try {
      folders.add(SystemClassPath.fileOf(url));
    } catch (IllegalStateException malformed) {
      // The loader finds nothing there either.
    }
  }

  private static String digest(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return Host.digest(bytes, 0, bytes.length).substring(0, 16);
  }
}
