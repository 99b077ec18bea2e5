package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Watches each file that the template looks for in the class path's folders, whether the file exists or not. The class
 * loader searches a folder anew for each name, so no other file in the folder can make the template stale.
 *
 * <p>The JDK's loader for a folder makes a URL for each name before it looks for the file, and that calls the URL
 * handler of the folder. So we put an empty folder with this handler at the head of the class path, where it sees every
 * search.
 */
final class FolderWatch extends URLStreamHandler {
  private final List<File> folders;

  private FolderWatch(List<File> folders) {
    this.folders = folders;
  }

  @SuppressWarnings("deprecation") // URL.of replaces this constructor, but only from JDK 20 on.
  static URL emptyFolderThatWatches(List<File> folders) {
    try {
      return new URL("file", "", -1, "/dev/null/", new FolderWatch(folders));
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected void parseURL(URL url, String name, int start, int limit) {
    // The JDK's loader resolves "." to normalize the folder's URL. That is not a search for a file.
    boolean isLoadersOwnQuestion = name.equals(".");
    if (!isLoadersOwnQuestion) {
      for (File folder : folders) {
        watch(folder, SystemClassPath.decode(name));
      }
    }
    super.parseURL(url, name, start, limit);
  }

  /** Watches a file. If a folder on its path is missing, watches that folder instead, which covers all of its files. */
  static void watch(File folder, String name) {
    File file = new File(folder, name);
    while (file.getParentFile() != null && !file.getParentFile().exists()) {
      file = file.getParentFile();
    }
    watchTree(file); // A program that asks for a folder may go on to list it.
  }

  static void watchTree(File root) {
    watchTree(root, new HashSet<>());
  }

  /** Symbolic links may form a cycle, so each real folder is listed only once. */
  private static void watchTree(File root, Set<String> listed) {
    Host.watch(root);
    File[] children = root.listFiles();
    if (children == null || !listed.add(realPath(root))) {
      return;
    }
    for (File child : children) {
      watchTree(child, listed);
    }
  }

  private static String realPath(File file) {
    try {
      return file.getCanonicalPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected URLConnection openConnection(URL url) {
    throw new UnsupportedOperationException("the folder is empty");
  }
}
