import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Takes an action, a jar with the class Plugin, and a folder of jars that a class loader only searches. The action
 * "create" makes those jars. Any other is done to each jar, and a last line then names the jars that had been kept.
 */
public final class JarOpener {
  private static final List<String> NAMES = List.of("plain", "odd", "overwritten", "replaced", "deleted", "unreadable");
  private static ClassLoader loader;

  public static void main(String[] arguments) throws Exception {
    List<File> jars = new ArrayList<>(List.of(new File(arguments[1])));
    for (String name : NAMES) {
      jars.add(new File(arguments[2], name + ".jar"));
    }
    if (arguments[0].equals("create")) {
      for (File jar : jars.subList(1, jars.size())) {
        create(jar, "old");
        jar.setReadable(true);
      }
      return;
    }
    List<String> kept = new ArrayList<>();
    for (File jar : jars) {
      if (jar.canRead() && directoryOf(jar) == directoryOf(jar)) {
        kept.add(jar.getName());
      }
    }
    for (File jar : jars) {
      switch (arguments[0]) {
        case "read" -> read(jar);
        case "change" -> change(jar);
        case "fill" -> System.out.println(survivesFullHeap(jar));
        default -> {}
      }
    }
    if (arguments[0].equals("load")) {
      List<URL> urls = new ArrayList<>();
      for (File jar : jars) {
            urls.add(jar.toURI().toURL());
          }
          loader = new URLClassLoader(urls.toArray(new URL[0]));
          System.out.println(loader.loadClass("Plugin") + " " + Collections.list(loader.getResources("old")).size());
      }
      System.out.println("kept: " + kept);
    }

    /** The odd jar has a script in front of it, a comment, a signature and a version. */
    private static void create(File jar, String name) throws IOException {
      boolean isOdd = jar.getName().equals("odd.jar");
      try (var file = Files.newOutputStream(jar.toPath()); ZipOutputStream zip = new ZipOutputStream(file)) {
        file.write(isOdd ? "#!/bin/sh\n".getBytes(StandardCharsets.UTF_8) : new byte[0]);
        zip.setComment(isOdd ? "\u00e9" : null);
        String more = isOdd ? " META-INF/A.SF META-INF/versions/11/old" : "";
        for (String entry : ("META-INF/MANIFEST.MF " + name + more).split(" ")) {
          zip.putNextEntry(new ZipEntry(entry));
          zip.write(("Multi-Release: true\nEntry: " + entry + "\n").getBytes(StandardCharsets.UTF_8));
        }
      }
    }

    private static void read(File jar) throws Exception {
      try (ZipFile first = new ZipFile(jar)) {
        System.out.println(descriptorsOf(jar) + " " + first.getName());
        System.out.println(describe(jar) + descriptorsOf(jar));
        try (ZipFile other = new ZipFile(jar, Charset.forName("ISO-8859-1"))) {
          System.out.println(String.valueOf(other.getComment()).length() + " " + descriptorsOf(jar));
        }
      }
      try (RandomAccessFile own = new RandomAccessFile(jar, "r")) {
        System.out.println(own.length() + " " + own.read(new byte[22]) + " " + descriptorsOf(jar));
      }
      Callable<String> reading = () -> describe(jar);
      ExecutorService threads = Executors.newFixedThreadPool(4);
      List<String> results = new ArrayList<>();
      for (Future<String> result : threads.invokeAll(Collections.nCopies(200, reading))) {
        results.add(result.get());
      }
      threads.shutdown();
      System.out.println(results.stream().distinct().toList() + " " + descriptorsOf(jar));
    }

    /** A new jar has the size and the time of the old one. */
    private static void change(File jar) throws IOException {
      Path path = jar.toPath();
      FileTime time = Files.getLastModifiedTime(path);
      switch (jar.getName()) {
      case "overwritten.jar" -> {
        try (ZipFile open = new ZipFile(jar)) {
          create(jar, "new");
          System.out.println(open.stream().toList());
        }
        Files.setLastModifiedTime(path, time);
      }
      case "replaced.jar" -> {
        File next = new File(jar + ".next");
        create(next, "new");
        Files.move(Files.setLastModifiedTime(next.toPath(), time), path, StandardCopyOption.REPLACE_EXISTING);
      }
      case "deleted.jar" -> {
        try (ZipFile zip = new ZipFile(jar, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE)) {
          System.out.println(zip.stream().toList() + " " + jar.exists());
        }
      }
      case "unreadable.jar" -> jar.setReadable(false, false);
      case "odd.jar" -> Files.setLastModifiedTime(Files.write(path, new byte[100]), time);
      default -> {}
    }
    try {
      System.out.println(describe(jar));
    } catch (IOException e) {
      e.printStackTrace(System.out);
      System.out.println(jar.canRead() ? lengthOf(jar) : -1);
      }
    }

    private static long lengthOf(File jar) throws IOException {
      try (RandomAccessFile own = new RandomAccessFile(jar, "r")) {
        return own.length();
      }
    }

    private static String describe(File file) throws IOException {
      try (JarFile jar = new JarFile(file, true, ZipFile.OPEN_READ, Runtime.version())) {
        List<Object> facts = new ArrayList<>(List.of(jar.size(), String.valueOf(jar.getComment()).length()));
        for (JarEntry entry : jar.versionedStream().toList()) {
          try (InputStream contents = jar.getInputStream(entry)) {
            facts.add(
                entry.getRealName() + " " + new String(contents.readAllBytes(), StandardCharsets.UTF_8).hashCode());
          }
        }
        return facts + " " + jar.getManifest().getMainAttributes().entrySet() + " " + jar.getEntry("new");
      }
    }

    /** Returns the offset of each descriptor that the process has for this jar. */
    private static List<String> descriptorsOf(File jar) throws IOException {
      List<String> offsets = new ArrayList<>();
      for (File link : new File("/proc/self/fd").listFiles()) {
        if (link.getCanonicalFile().equals(jar.getCanonicalFile())) {
          offsets.add(Files.readAllLines(Path.of("/proc/self/fdinfo", link.getName())).get(0));
        }
      }
      Collections.sort(offsets);
      return offsets;
    }

    private static boolean survivesFullHeap(File jar) throws Exception {
      WeakReference<Object> directory = new WeakReference<>(directoryOf(jar));
      try {
        for (List<byte[]> all = new ArrayList<>();;) {
          all.add(new byte[1 << 20]);
        }
      } catch (OutOfMemoryError full) {
        return directory.get() != null;
      }
    }

    private static Object directoryOf(File jar) throws Exception {
      try (ZipFile zip = new ZipFile(jar)) {
        Object value = zip;
        for (String name : List.of("res", "zsrc", "cen")) {
          Field field = value.getClass().getDeclaredField(name);
          field.setAccessible(true);
          value = field.get(value);
        }
        return value;
      }
    }
  }
