import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import javax.management.ObjectName;

/**
 * Usage: PluginHost KIND JAR REPORT [QUIRK...]. Runs plugin.Plugin through a class loader of its own. It then writes to
 * REPORT what the JVM has compiled, and each copy that it has of the plugin's class.
 */
public final class PluginHost {
  private static List<String> quirks;
  private static ClassLoader kept; // A profile has only the loaders that last until the end.

  private static class JarLoader extends URLClassLoader {
    static {
      registerAsParallelCapable();
    }

    JarLoader(String jar) throws IOException {
      super("plugins", new URL[] {new File(jar).toURI().toURL()}, PluginHost.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (quirks.contains("deny") && name.equals("java.io.File")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!name.endsWith("$Rare") || !(quirks.contains("patch") || quirks.contains("patch-unnamed"))) {
        return super.findClass(name);
      }
      byte[] bytes = new String(read(name), StandardCharsets.ISO_8859_1)
                         .replace("original", "replaced")
                         .getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(quirks.contains("patch") ? name : null, bytes, 0, bytes.length);
    }

    byte[] read(String name) {
      try (InputStream contents = getResourceAsStream(name.replace('.', '/') + ".class")) {
        return contents.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    String defineAgain(String name) {
      byte[] bytes = read(name);
      try {
        return defineClass(name, bytes, 0, bytes.length).toString();
      } catch (LinkageError e) {
        return e.getMessage().replaceAll("@\\p{XDigit}+", "");
      }
    }
  }

  /** Reads all classes into memory, and names no source for them. */
  private static final class MemoryLoader extends ClassLoader {
    private final Map<String, byte[]> files = new HashMap<>();

    MemoryLoader(InputStream jar) throws IOException {
      super("plugins", PluginHost.class.getClassLoader());
      ZipInputStream zip = new ZipInputStream(jar);
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
        files.put(entry.getName(), zip.readAllBytes());
      }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = files.get(name.replace('.', '/') + ".class");
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private static String runPlugin(ClassLoader loader) {
    try {
      Object plugin = loader.loadClass("plugin.Plugin").getConstructor().newInstance();
      loader.loadClass("plugin.Padding").getConstructor().newInstance();
      return ((Supplier<?>) plugin).get().toString();
    } catch (ReflectiveOperationException | LinkageError e) {
      return e.toString();
    }
  }

  private static void runInThreads(ClassLoader loader) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    CyclicBarrier start = new CyclicBarrier(4);
    for (int i = 0; i < start.getParties(); i++) {
      threads.add(new Thread(() -> {
        try {
          start.await();
        } catch (Exception e) {
          throw new IllegalStateException(e);
        }
        System.out.println(runPlugin(loader));
      }));
    }
    threads.forEach(Thread::start);
    while (threads.stream().anyMatch(Thread::isAlive)) {
      System.gc();
      threads.get(0).join(2);
    }
  }

  private static String diagnose(String command, String... arguments) throws Exception {
    return (String) ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), command, new Object[] {arguments},
        new String[] {String[].class.getName()});
  }

  private static WeakReference<ClassLoader> host(String kind, String jar, Path report) throws Exception {
    ClassLoader loader = kind.equals("jar") ? new JarLoader(jar) : new MemoryLoader(Files.newInputStream(Path.of(jar)));
    kept = loader;
    if (quirks.contains("threads")) {
      runInThreads(loader);
    }
    System.out.println(runPlugin(loader));
    System.gc();
    System.out.println(runPlugin(loader));
    if (loader instanceof JarLoader jarLoader) {
      System.out.println(jarLoader.defineAgain("plugin.Plugin$Shape"));
    }
    Files.writeString(report, diagnose("vmClassHierarchy", "plugin.Plugin") + diagnose("compilerCodelist"));
    return new WeakReference<>(loader);
  }

  public static void main(String[] args) throws Exception {
    quirks = List.of(args);
    WeakReference<ClassLoader> loader = host(args[0], args[1], Path.of(args[2]));
    if (quirks.contains("drop")) {
      kept = null;
      System.gc();
      System.out.println("collected: " + loader.refersTo(null));
      System.gc();
      System.out.println(runPlugin(new JarLoader(args[1])));
    }
  }
}
