package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import zygote.internal.Internals.Call;
import zygote.internal.Internals.Slot;

/**
 * Prepares a template for JaCoCo, which rewrites each class as it is loaded. It spares only its own classes and the
 * boot loader's, so this template loads no others, not even those of a JDK module such as java.sql.
 *
 * <p>zjava asks for such a template with the property {@link #REQUEST}, whose value is the path of the agent's jar.
 */
final class CoverageAgent {
  static final String REQUEST = "zygote.coverageAgent";
  /** The names of the agent's own classes begin like this. */
  static final String PREFIX = "org.jacoco.agent.rt.internal";

  private static final String JAR = System.clearProperty(REQUEST);
  private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

  private static Slot searchPathOfLoader;
  private static Call findResource;
  private static Call sourceOfResource;
  private static String location;
  private static Manifest manifest;
  private static boolean hasBooted;

  private CoverageAgent() {}

  static boolean isExpected() {
    return JAR != null;
  }

  /** Loads those classes of the profile that the agent leaves alone, and returns how many it found. */
  static int preload(String[] names) {
    String[] ofAgent = Stream.of(names).filter(name -> name.startsWith(PREFIX)).toArray(String[] ::new);
    return Preloader.loadAndLink(names, null) + preloadFromJar(new File(JAR), ofAgent);
  }

  /**
   * The jar joins the class path only when an app starts the agent. So it briefly takes the place of the class path.
   */
  private static int preloadFromJar(File file, String[] names) {
    Internals searchPath = Internals.of("jdk.internal.loader.URLClassPath");
    searchPathOfLoader = Internals.of("jdk.internal.loader.BuiltinClassLoader").field("ucp");
    findResource = searchPath.method("getResource", String.class);
    sourceOfResource = Internals.of("jdk.internal.loader.Resource").method("getCodeSourceURL");
    URL url = (URL) searchPath.method("toFileURL", String.class).invoke(null, JAR);
    location = url.toString();
    Host.watch(file);
    Object usual = searchPathOfLoader.get(LOADER);
    try (JarFile jar = new JarFile(file, false); URLClassLoader ofJar = new URLClassLoader(new URL[] {url})) {
      if (jar.stream().anyMatch(entry -> SystemClassPath.isSignature(entry.getName()))) {
        return 0; // Checking a signature would start the security providers.
      }
      manifest = jar.getManifest();
      searchPathOfLoader.set(LOADER, Internals.of("java.net.URLClassLoader").field("ucp").get(ofJar));
      return Preloader.loadAndLink(names, LOADER);
    } catch (IOException e) {
      throw new NotForkableException("cannot read " + JAR + ": " + e);
    } finally {
      searchPathOfLoader.set(LOADER, usual);
    }
  }

  /** Returns whether this is the source of the classes that {@link #preload} has taken from the agent's jar. */
  static boolean isSource(CodeSource code) {
    return location != null && code != null && location.equals(String.valueOf(code.getLocation()));
  }

  static Manifest manifest() {
    return manifest;
  }

  /**
   * Returns whether the system class loader would take this class from the agent's jar, and not from an earlier one.
   */
  static boolean provides(String className) {
    if (!hasBooted) {
      return true; // The template is only rehearsing.
    }
    Object found = findResource.invoke(searchPathOfLoader.get(LOADER), className.replace('.', '/').concat(".class"));
    return found != null && location.equals(sourceOfResource.invoke(found).toString());
  }

  /** Fails the boot if the template has loaded a class that the agent would have rewritten. */
  static void finishBoot() {
    hasBooted = true;
    if (!isExpected()) {
      return;
    }
    for (ClassLoader loader : List.of(ClassLoader.getPlatformClassLoader(), LOADER)) {
      for (Object each :
          ((List<?>) Internals.of("java.lang.ClassLoader").hiddenReference(loader, "classes")).toArray()) {
        if (!isSource(((Class<?>) each).getProtectionDomain().getCodeSource())) {
          throw new NotForkableException("the template has loaded " + each + ", which a coverage agent must see");
        }
      }
    }
  }
}
