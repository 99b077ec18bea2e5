package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import zygote.internal.Internals.Slot;

/**
 * Lets the template load classes from signed jars without checking them. The check would start the security providers,
 * which the program must still be able to configure. Each app therefore reads and checks such a class as usual, and
 * gets the preloaded one only when its loader defines the same bytes.
 */
final class SignedJars {
  private static final Internals JAR_LOADER = Internals.of("jdk.internal.loader.URLClassPath$JarLoader");
  private static final Slot JAR = JAR_LOADER.field("jar");
  private static final Slot SOURCE = JAR_LOADER.field("csu");

  private record Swap(Object loader, Object checked, JarFile unchecked) {}

  private final Map<String, Swap> swapsByUrl = new HashMap<>();

  /** Turns the checks off. {@code loaders} are the URLClassPath.Loaders of the class path. */
  void suspendChecks(List<?> loaders, Set<File> signed) {
    for (Object loader : loaders) {
      if (JAR_LOADER.type.isInstance(loader) && SOURCE.get(loader) instanceof URL url
          && signed.contains(SystemClassPath.fileOf(url))) {
        try {
          JarFile unchecked =
              new JarFile(SystemClassPath.fileOf(url), false, ZipFile.OPEN_READ, JarFile.runtimeVersion());
          swapsByUrl.put(url.toString(), new Swap(loader, JAR.get(loader), unchecked));
          JAR.set(loader, unchecked);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  /** Turns the checks on again. Returns the digest of each loaded class that came from a signed jar, by its name. */
  Map<String, String> resumeChecks(List<Class<?>> loaded) {
    Map<String, String> digests = new HashMap<>();
    try {
      for (Class<?> type : swapsByUrl.isEmpty() ? List.<Class<?>>of() : loaded) {
        Swap swap = swapsByUrl.get(type.getProtectionDomain().getCodeSource().getLocation().toString());
        if (swap != null) {
          digests.put(type.getName(), digestOf(swap.unchecked, type));
        }
      }
      for (Swap swap : swapsByUrl.values()) {
        JAR.set(swap.loader, swap.checked);
        swap.unchecked.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    swapsByUrl.clear();
    return digests;
  }

  private static String digestOf(JarFile jar, Class<?> type) throws IOException {
    try (InputStream contents = jar.getInputStream(jar.getJarEntry(type.getName().replace('.', '/') + ".class"))) {
      InflatedEntries.Entry entry = InflatedEntries.read(contents);
      InflatedEntries.keep(entry);
      return Host.digest(entry.data(), 0, entry.data().length);
    }
  }
}
