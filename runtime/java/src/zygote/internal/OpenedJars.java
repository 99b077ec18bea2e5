package zygote.internal;

import java.io.File;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import zygote.internal.Internals.Call;
import zygote.internal.Internals.Slot;

/**
 * Replaces the queue in which the system class loader keeps the class path entries that it has not opened yet.
 *
 * <p>The JDK opens an entry only when a search first reaches it, so a program may unpack or replace a jar before that.
 * The template opens all the entries, and then puts them back in this queue. When a search reaches an entry that has
 * not changed, the queue gives the class loader the one that the template has already opened.
 *
 * <p>A child may have other entries before and between the template's, which the code calls "guests". A guest is a
 * folder (see {@link ClassFolders}), or a jar that holds only a manifest. Behind any other jar, the class loader opens
 * all entries itself.
 */
@SuppressWarnings("serial") // The class loader never serializes its queue.
final class OpenedJars extends ArrayDeque<URL> {
  private static final Internals SEARCH_PATH = Internals.of("jdk.internal.loader.URLClassPath");
  private static final Internals FOLDER_LOADER = Internals.of("jdk.internal.loader.URLClassPath$FileLoader");
  private static final Internals JAR_LOADER = Internals.of("jdk.internal.loader.URLClassPath$JarLoader");

  /**
   * An entry that the template has opened. {@code path} is the jar's path, or null for a folder. {@code loader} is the
   * URLClassPath.Loader that reads the entry, and {@code references} are the URLs in its manifest's Class-Path.
   */
  private record Opened(URL url, byte[] path, Object key, Object loader, List<URL> references) {}

  private final Call loaderAt = SEARCH_PATH.method("getLoader", int.class);
  private final Slot folderOfLoader = FOLDER_LOADER.field("dir");
  private final Slot jarOfLoader = JAR_LOADER.field("jar");
  private final ClassFolders folders;
  private final Object searchPath;
  private final List<Object> loaders;
  private final Map<Object, Object> loadersByUrl;
  private final List<Opened> opened = new ArrayList<>();
  private List<URL> entries = List.of();
  private Object observer;
  private URL lastTaken;
  private List<URL> references;
  private int knownLoaders; // These are the loaders that were handed over, and the guests between them.
  private boolean mindsFolders;
  private volatile int handedOver;
  private volatile boolean isAbandoned;

  /** Installs this queue in {@code searchPath}, a URLClassPath that must not have opened any entry yet. */
  @SuppressWarnings("unchecked")
  OpenedJars(Object searchPath, ClassFolders folders) {
    this.searchPath = searchPath;
    this.folders = folders;
    loaders = (List<Object>) SEARCH_PATH.field("loaders").get(searchPath);
    loadersByUrl = (Map<Object, Object>) SEARCH_PATH.field("lmap").get(searchPath);
    Slot queue = SEARCH_PATH.field("unopenedUrls");
    queue.set(searchPath, this);
  }

  void openAll() {
    entries = List.copyOf(this);
    List<URL> urls = new ArrayList<>();
    List<List<URL>> referenceLists = new ArrayList<>();
    for (references = new ArrayList<>(); loaderAt.invoke(searchPath, urls.size()) != null;) {
      urls.add(lastTaken);
      referenceLists.add(List.copyOf(references));
      references.clear();
    }
    references = null;
    Map<Object, Object> keys = new IdentityHashMap<>();
    loadersByUrl.forEach((key, loader) -> keys.put(loader, key));
    for (int i = 0; i < urls.size(); i++) {
      URL url = urls.get(i);
      File jar = url.getFile().endsWith("/") ? null : SystemClassPath.fileOf(url);
      byte[] path = jar == null ? null : Host.pathBytes(jar);
      opened.add(new Opened(url, path, keys.get(loaders.get(i)), loaders.get(i), referenceLists.get(i)));
    }
    handedOver = opened.size();
  }

  /** Leaves only the jars on the class path, until the next call of {@link #rewind}. */
  void withholdFolders() {
    loaders.removeIf(FOLDER_LOADER.type::isInstance);
  }

  /** From now on, {@link #provides} looks in the folders. Until now, only the template's own code has used it. */
  void mindFolders() {
    mindsFolders = true;
  }

  /** Empties the class path until the next call of {@link #rewind}. */
  void emptyClassPath() {
    for (Opened each : opened) {
      loadersByUrl.remove(each.key);
    }
    loaders.subList(observerCount(), loaders.size()).clear();
    clear();
    handedOver = 0;
    knownLoaders = 0;
    folders.forgetOpened();
  }

  /** Puts every entry back in the queue. */
  void rewind() {
    emptyClassPath();
    addAll(entries);
  }

  /** Stops handing over the template's entries. The class loader opens the remaining ones itself. */
  void abandon() {
    isAbandoned = true;
  }

  /** Puts a folder ahead of all entries, where it sees every search (see {@link FolderWatch}). Null removes it. */
  void setObserver(URL folder) {
    loaders.subList(0, observerCount()).clear();
    observer = folder == null ? null : SEARCH_PATH.method("getLoader", URL.class).invoke(searchPath, folder);
    if (observer != null) {
      loaders.add(0, observer);
    }
  }

  private int observerCount() {
    return observer == null ? 0 : 1;
  }

  /**
   * Returns the position of an entry in the search order. A jar that is named only in another jar's INDEX.LIST is not
   * among the entries, and gets the last position.
   */
  int positionOf(URL url) {
    String wanted = url.toString();
    int position = 0;
    while (position < opened.size() - 1 && !opened.get(position).url.toString().equals(wanted)) {
      position++;
    }
    return position;
  }

  /**
   * Opens the entries up to and including this position. Returns whether they are all the ones that the template
   * opened.
   */
  boolean openThrough(int position) {
    // Each guest moves the entry one place further back.
    for (int index = position + observerCount(); handedOver <= position && !isAbandoned; index++) {
      if (loaderAt.invoke(searchPath, index) == null) {
        break;
      }
    }
    return handedOver > position;
  }

  /** Returns whether the class loader would now take this class from the template's entry at this position. */
  boolean provides(int position, String className) {
    return openThrough(position) && !(mindsFolders && folders.mayShadow(className, position, observer != null));
  }

  boolean hasOpenedJar() {
    synchronized (searchPath) {
      return loaders.stream().anyMatch(JAR_LOADER.type::isInstance);
    }
  }

  /**
   * URLClassPath calls this, with its lock held, to get the next URL to open. If the template has opened that entry and
   * it has not changed, we add the template's loader for it here. URLClassPath then sees that the URL already has a
   * loader, and does not open it again.
   */
  @Override
  public URL pollFirst() {
    URL url = super.pollFirst();
    lastTaken = url;
    if (url == null || isAbandoned || handedOver == opened.size()) {
      return url;
    }
    Opened next = opened.get(handedOver);
    boolean isNext = url == next.url || url.toString().equals(next.url.toString());
    if (!acceptGuests() || (isNext && next.path != null && Host.hasChanged(next.path))) {
      abandon();
    } else if (isNext) {
      handOver(next);
    }
    return url;
  }

  /** Returns whether all the entries that the class loader has opened by itself are guests. */
  private boolean acceptGuests() {
    for (; knownLoaders + observerCount() < loaders.size(); knownLoaders++) {
      Object loader = loaders.get(knownLoaders + observerCount());
      if (FOLDER_LOADER.type.isInstance(loader)) {
        folders.noteOpened((File) folderOfLoader.get(loader), handedOver);
      } else if (!JAR_LOADER.type.isInstance(loader) || !holdsOnlyManifest((JarFile) jarOfLoader.get(loader))) {
        return false;
      }
    }
    return true;
  }

  private static boolean holdsOnlyManifest(JarFile jar) {
    for (Enumeration<JarEntry> files = jar.entries(); files.hasMoreElements();) {
      JarEntry file = files.nextElement();
      if (!file.isDirectory() && !file.getName().equals(JarFile.MANIFEST_NAME)) {
        return false;
      }
    }
    return true;
  }

  private void handOver(Opened entry) {
    boolean isFolder = entry.path == null;
    // A folder that a manifest names may have been a guest already, and the class loader searches no entry twice.
    if (!isFolder || !loadersByUrl.containsKey(entry.key)) {
      for (URL reference : entry.references) {
        super.addFirst(reference);
      }
      loaders.add(entry.loader);
      loadersByUrl.put(entry.key, entry.loader);
      knownLoaders++;
      if (FOLDER_LOADER.type.isInstance(entry.loader)) {
        folders.noteOpened((File) folderOfLoader.get(entry.loader), handedOver + 1);
      }
    }
    handedOver++;
  }

  /** Inspects an entry if it is a folder that the class loader may search before one of the template's entries. */
  void inspectIfFolder(URL url) {
    if (handedOver < opened.size() && url.getFile().endsWith("/")) {
      try {
        folders.inspect(SystemClassPath.fileOf(url));
      } catch (IllegalStateException malformedEscape) {
        abandon(); // The class loader will meet the same error.
      }
    }
  }

  /** URLClassPath calls this for each URL in the Class-Path of a jar that it has opened by itself. */
  @Override
  public void addFirst(URL url) {
    if (references != null) {
      references.add(url);
    } else {
      inspectIfFolder(url);
    }
    super.addFirst(url);
  }
}
