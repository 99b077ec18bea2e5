package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/**
 * Finds class files in jars by their digests. So it needs to know nothing of where a loader looks for a class, which
 * may be in any folder of a jar, or in a jar within it.
 */
final class JarSearch {
  /** For a class in a jar within a jar, {@code jar} is the path of the inner one below that of the outer. */
  record Found(byte[] bytes, File jar) {}

  private final Set<String> wantedDigests;
  private final Set<String> wantedFileNames = new HashSet<>();
  private final Map<String, Found> found = new HashMap<>();

  /** Takes the digest of each wanted class, by the class's name. */
  JarSearch(Map<String, String> digests) {
    wantedDigests = new HashSet<>(digests.values());
    for (String name : digests.keySet()) {
      wantedFileNames.add(name.substring(name.lastIndexOf('.') + 1) + ".class");
    }
  }

  void search(File jar) {
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (isWanted(entry)) {
          try (InputStream contents = zip.getInputStream(entry)) {
            keepIfWanted(contents, jar);
          }
        }
      }
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".jar") && found.size() < wantedDigests.size()) {
          searchInnerJar(zip.getInputStream(entry), new File(jar, entry.getName()));
        }
      }
    } catch (IOException | IllegalArgumentException damaged) {
      // The program's loader reads the rest itself, and finds the damage as it would under java.
    }
  }

  /** Returns null if no jar had the file. */
  Found get(String digest) {
    return found.get(digest);
  }

  private void searchInnerJar(InputStream contents, File jar) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(contents)) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
        if (isWanted(entry)) {
          keepIfWanted(zip, jar);
        }
      }
    }
  }

  private boolean isWanted(ZipEntry entry) {
    return wantedFileNames.contains(entry.getName().substring(entry.getName().lastIndexOf('/') + 1));
  }

  private void keepIfWanted(InputStream contents, File jar) throws IOException {
    InflatedEntries.Entry entry = InflatedEntries.read(contents);
    String digest = Host.digest(entry.data(), 0, entry.data().length);
    if (wantedDigests.contains(digest) && found.put(digest, new Found(entry.data(), jar)) == null) {
      InflatedEntries.keep(entry);
    }
  }
}
