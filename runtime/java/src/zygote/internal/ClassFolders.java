package zygote.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a folder on the class path has a class that the template has loaded from a jar behind that folder. The
 * class loader must then take the folder's class, which "shadows" the jar's.
 *
 * <p>There are two checks. {@link #inspect} looks at a whole folder before the program starts. The template has
 * verified its classes against each other, so if one is shadowed, none of them is used. {@link #mayShadow} looks for a
 * single class when the program asks for it, because a program may write classes while it runs.
 */
final class ClassFolders {
  private static final String ENDING = ".class";

  /** A package that has preloaded classes, or whose subpackages do. */
  private static final class PackageTree {
    final Map<String, PackageTree> subpackages = new HashMap<>();
    final List<String> sortedClassNames = new ArrayList<>();
    boolean isDescribed;

    boolean clashesWith(File folder, String prefix) {
      if (!sortedClassNames.isEmpty() && clashesWithFilesOf(folder, prefix)) {
        return true;
      }
      for (Map.Entry<String, PackageTree> each : subpackages.entrySet()) {
        File subfolder = new File(folder, each.getKey());
        if (subfolder.isDirectory() && each.getValue().clashesWith(subfolder, prefix + each.getKey() + '.')) {
          return true;
        }
      }
      return false;
    }

    /** If a manifest describes the package, any class in the folder would describe it differently; see Packages. */
    private boolean clashesWithFilesOf(File folder, String prefix) {
      String[] files = folder.list();
      for (String file : files != null ? files : new String[0]) {
        if (file.endsWith(ENDING)) {
          String name = prefix + file.substring(0, file.length() - ENDING.length());
          if (isDescribed || Collections.binarySearch(sortedClassNames, name) >= 0) {
            return true;
          }
        }
      }
      return false;
    }
  }

  /** A folder that the class loader searches before the template's entry at {@code position}, and all later ones. */
  private record OpenFolder(File folder, int position) {}

  private final PackageTree preloaded = new PackageTree();
  private volatile OpenFolder[] open = {};
  private volatile boolean hasClash;

  /** Notes which classes the template has loaded from the class path. */
  void notePreloaded(List<Class<?>> classes, Packages packages) {
    for (Class<?> type : classes) {
      PackageTree tree = preloaded;
      String packageName = type.getPackageName();
      for (String part : packageName.isEmpty() ? new String[0] : packageName.split("\\.")) {
        tree = tree.subpackages.computeIfAbsent(part, key -> new PackageTree());
      }
      tree.sortedClassNames.add(-1 - Collections.binarySearch(tree.sortedClassNames, type.getName()), type.getName());
      tree.isDescribed = packages.isDescribed(packageName);
    }
  }

  /** Reads only those subfolders that are named like a preloaded package, so a large folder takes no longer. */
  void inspect(File folder) {
    try {
      hasClash = hasClash || preloaded.clashesWith(folder, "");
    } catch (SecurityException forbidden) {
      hasClash = true;
    }
  }

  void forgetInspections() {
    hasClash = false;
  }

  /** Notes that the class loader has reached a folder. The caller must hold the lock of the URLClassPath. */
  void noteOpened(File folder, int position) {
    OpenFolder[] more = Arrays.copyOf(open, open.length + 1);
    more[open.length] = new OpenFolder(folder, position);
    open = more;
  }

  void forgetOpened() {
    open = new OpenFolder[0];
  }

  /**
   * Returns whether the class loader must search for this class itself, although the template has loaded it from the
   * entry at {@code position}. With {@code isWatched}, the template becomes stale if the answer changes.
   */
  boolean mayShadow(String className, int position, boolean isWatched) {
    OpenFolder[] folders = open;
    if (hasClash || folders.length == 0) {
      return hasClash;
    }
    String file = className.replace('.', '/').concat(ENDING);
    try {
      for (int i = 0; i < folders.length && folders[i].position <= position; i++) {
        if (isWatched) {
          FolderWatch.watch(folders[i].folder, file);
        }
        if (new File(folders[i].folder, file).exists()) {
          return true;
        }
      }
      return false;
    } catch (SecurityException forbidden) {
      return true; // The class loader may read the folder even if the program may not.
    }
  }

  /** Has the JIT compile {@link #mayShadow}, which an app calls for each of its classes. */
  static void rehearse() {
    int rounds = 3000;
    ClassFolders sample = new ClassFolders();
    sample.noteOpened(new File("/dev/null"), 0);
    for (int round = 0; round < rounds; round++) {
      sample.mayShadow(ClassFolders.class.getName(), 0, false);
    }
  }
}
