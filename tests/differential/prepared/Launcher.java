package prepared;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Usage: Launcher path|loader FOLDER PART... Runs parts such as "Lambdas.identities" from the class path, or through a
 * loader that prints what it is asked for. The class files in FOLDER take the place of the jar's.
 */
public final class Launcher {
  private static ClassLoader kept; // A profile has only the loaders that last until the end.

  private static final class Loader extends URLClassLoader {
    private final Path replacements;

    Loader(Path replacements) {
      super(new URL[] {Launcher.class.getProtectionDomain().getCodeSource().getLocation()}, getPlatformClassLoader());
      this.replacements = replacements;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      System.out.println("asked for " + name);
      try {
        byte[] bytes = Files.readAllBytes(replacements.resolve(name.replace('.', '/') + ".class"));
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException notReplaced) {
        return super.findClass(name);
      }
    }
  }

  private static void defineAll(Path folder) throws IOException, IllegalAccessException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).sorted().toList()) {
        MethodHandles.lookup().defineClass(Files.readAllBytes(file));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    boolean hasOwnLoader = args[0].equals("loader");
    kept = hasOwnLoader ? new Loader(Path.of(args[1])) : Launcher.class.getClassLoader();
    if (!hasOwnLoader) {
      defineAll(Path.of(args[1]));
    }
    // A loader is known by the first class that it defines.
    kept.loadClass("prepared.Facts");
    for (String part : List.of(args).subList(2, args.length)) {
      String[] names = part.split("\\.");
      kept.loadClass("prepared." + names[0]).getMethod(names[1]).invoke(null);
    }
  }
}
