package zygote.internal;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import zygote.internal.Internals.Call;

/**
 * Finds the packages that two entries of the class path describe differently, and keeps the template from loading their
 * classes. The code calls such a package "disputed".
 *
 * <p>The first class that is loaded in a package defines its Package object, from the manifest of that class's jar. So
 * the result depends on the order in which the program loads classes. Hiding the classes would not preserve that order,
 * because the verifier also loads classes, and it does not run again for a class that the template has linked.
 */
final class Packages {
  private static final List<Attributes.Name> DESCRIPTION = List.of(Attributes.Name.SPECIFICATION_TITLE,
      Attributes.Name.SPECIFICATION_VERSION, Attributes.Name.SPECIFICATION_VENDOR, Attributes.Name.IMPLEMENTATION_TITLE,
      Attributes.Name.IMPLEMENTATION_VERSION, Attributes.Name.IMPLEMENTATION_VENDOR, Attributes.Name.SEALED);
  private static final Internals CLASS_LOADER = Internals.of("java.lang.ClassLoader");
  private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

  private final Map<String, List<String>> descriptions = new HashMap<>();
  private final List<String> blank = describe("", new Manifest(), null);
  private final Set<String> disputed = new HashSet<>();

  /** Records how one jar describes its packages. {@code files} are the paths of the jar's entries. */
  void addJar(List<String> files, Manifest manifest, URL source) {
    Set<String> folders = new HashSet<>();
    for (String file : files) {
      String folder = file.substring(0, file.lastIndexOf('/') + 1);
      if (file.endsWith(".class") && !folder.isEmpty() && !folder.startsWith("META-INF/") && folders.add(folder)) {
        String name = folder.substring(0, folder.length() - 1).replace('/', '.');
        List<String> description = describe(folder, manifest == null ? new Manifest() : manifest, source);
        List<String> earlier = descriptions.putIfAbsent(name, description);
        if (earlier != null && !earlier.equals(description)) {
          disputed.add(name);
        }
      }
    }
  }

  /**
   * Call this after all jars have been added. A folder has no manifest, so a package in it is disputed if a jar's
   * manifest describes the same package.
   */
  void addFolder(File folder) {
    for (String name : descriptions.keySet()) {
      if (isDescribed(name) && new File(folder, name.replace('.', '/')).isDirectory()) {
        disputed.add(name);
      }
    }
  }

  /** Returns whether a manifest gives the package a title, a version, a vendor or a seal. */
  boolean isDescribed(String name) {
    return !descriptions.getOrDefault(name, blank).equals(blank);
  }

  private static List<String> describe(String folder, Manifest manifest, URL source) {
    Attributes own = manifest.getAttributes(folder);
    List<String> values = new ArrayList<>();
    for (Attributes.Name name : DESCRIPTION) {
      String value = (own != null && own.containsKey(name) ? own : manifest.getMainAttributes()).getValue(name);
      boolean isSeal = name == Attributes.Name.SEALED;
      values.add(!isSeal ? value : Boolean.parseBoolean(value) ? source.toString() : null);
    }
    return values;
  }

  /**
   * Runs {@code loading} in such a way that no class of a disputed package can be loaded, not even as the superclass of
   * another class. To that end, the disputed packages are sealed to /dev/null until it returns.
   */
  int loadUndisputed(IntSupplier loading) {
    Call define = CLASS_LOADER.method("definePackage", String.class, String.class, String.class, String.class,
        String.class, String.class, String.class, URL.class);
    for (String name : disputed) {
      define.invoke(LOADER, name, null, null, null, null, null, null, nowhere());
    }
    try {
      return loading.getAsInt();
    } finally {
      definedPackages().keySet().removeAll(disputed);
    }
  }

  private static Map<?, ?> definedPackages() {
    return (Map<?, ?>) CLASS_LOADER.hiddenReference(LOADER, "packages");
  }

  private static URL nowhere() {
    try {
      return new File("/dev/null").toURI().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }
}
