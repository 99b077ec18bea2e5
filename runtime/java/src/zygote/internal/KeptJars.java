package zygote.internal;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.SoftReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import zygote.internal.Internals.Slot;
import zygote.jni.CalledByNative;

/**
 * Keeps the parsed directories of jars that an app will open. The native half is in runtime/template/kept_jars.cpp.
 *
 * <p>ZipFile has a Source for each open file, which holds the descriptor and the directory. It looks for one in a map,
 * and otherwise creates one and puts it there. This class takes the place of that map. The JDK still opens the file
 * itself, so descriptors, permissions and OPEN_DELETE are as under java. But if the file that it has opened is the one
 * that the template read, it is shown an empty archive. The Source gets the template's directory as it enters the map.
 */
@SuppressWarnings("serial") // ZipFile never serializes its map.
final class KeptJars extends HashMap<Object, Object> {
  private static final long MOST_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 8);
  private static final long INDEX_BYTES = 14; // for each entry

  private static final Internals SOURCE = Internals.of("java.util.zip.ZipFile$Source");
  private static final Internals KEY = Internals.of("java.util.zip.ZipFile$Source$Key");
  private static final Internals OPEN_FILE = Internals.of("java.io.RandomAccessFile");
  private static final Slot KEY_OF_SOURCE = SOURCE.field("key");
  private static final Slot FILE_OF_SOURCE = SOURCE.field("zfile");
  private static final Slot USERS = SOURCE.field("refs");
  private static final Slot DIRECTORY_BYTES = SOURCE.field("cen");
  private static final Slot FILE_OF_KEY = KEY.field("file");
  private static final Slot ATTRIBUTES_OF_KEY = KEY.field("attrs");
  private static final Slot PATH = OPEN_FILE.field("path");
  private static final Slot DESCRIPTOR = OPEN_FILE.field("fd");
  private static final Slot NUMBER = Internals.of("java.io.FileDescriptor").field("fd");
  private static final Slot[] DIRECTORY = fieldsOfDirectory();

  /** {@code directory} has a value for each field in {@link #DIRECTORY}. The JDK never changes those objects. */
  private record Jar(Object key, String stamp, Object[] directory, long bytes) {}

  /** Stands in for the file in a key while the JDK creates that key's Source. */
  private static final class Opening extends File {
    final File file;
    final Jar jar;
    RandomAccessFile shownEmpty;

    /** The copy of the path tells the JDK's RandomAccessFile from any that the program has. */
    Opening(File file, Jar jar) {
      super(new String(file.getPath()));
      this.file = file;
      this.jar = jar;
    }
  }

  /** The jars by their inodes. The JVM clears a soft reference before it would run out of memory. */
  private final SoftReference<Map<Object, Jar>> jars;

  private KeptJars(Map<?, ?> openSources, Map<Object, Jar> jars) {
    super(openSources);
    this.jars = new SoftReference<>(jars);
  }

  /** Keeps as many of these jars as there is room for. Call it at most once. */
  static void keep(Collection<String> paths) {
    if (paths.isEmpty()) {
      return;
    }
    JitExclusion.require("java.util.zip.ZipFile$Source::get");
    JitExclusion.require("java.util.zip.ZipFile$Source::release");
    Map<Object, Jar> jars = new HashMap<>();
    Slot openSources = SOURCE.field("files");
    openSources.set(null, new KeptJars((Map<?, ?>) openSources.get(null), jars));
    intercept(RandomAccessFile.class, Release.WRAPS_FILE_NATIVES ? "0" : "");
    long room = MOST_BYTES;
    for (String path : paths) {
      Jar jar = parse(new File(path));
      if (jar != null && jar.bytes <= room) {
        room -= jar.bytes;
        jars.put(inodeOf(jar.key), jar);
        if (!isHandedOver(new File(path), jar)) {
          jars.remove(inodeOf(jar.key));
        }
      }
    }
  }

  /** Returns null for a jar that is changing, or that stays open anyway because it is on the class path. */
  private static Jar parse(File file) {
    String stamp = stampOfPath(Host.pathBytes(file));
    try (ZipFile zip = new ZipFile(file)) {
      Object source = sourceOf(zip);
      if ((int) USERS.get(source) > 1 || !stamp.equals(stampOf((RandomAccessFile) FILE_OF_SOURCE.get(source)))) {
        return null;
      }
      ZipEntry manifest = zip.getEntry(JarFile.MANIFEST_NAME);
      if (manifest != null && manifest.getSize() <= InflatedEntries.MOST_BYTES) {
        InflatedEntries.keep(InflatedEntries.read(zip.getInputStream(manifest)));
      }
      int textSize = DIRECTORY_BYTES.get(source) instanceof byte[] text ? text.length : 0;
      return new Jar(KEY_OF_SOURCE.get(source), stamp, directoryOf(source), textSize + INDEX_BYTES * zip.size());
    } catch (IOException | IllegalArgumentException unusable) {
      return null; // An app finds the same fault when it opens the jar.
    }
  }

  /** Tries it out, since an update of the JDK may parse in another way. That also links the code for the apps. */
  private static boolean isHandedOver(File file, Jar jar) {
    try (ZipFile zip = new ZipFile(file)) {
      return Arrays.equals(directoryOf(sourceOf(zip)), jar.directory);
    } catch (IOException | IndexOutOfBoundsException e) {
      return false;
    }
  }

  /** Keys are equal only if they have the same charset. */
  @Override
  public Object get(Object key) {
    Object source = super.get(key);
    Map<Object, Jar> kept = source == null ? jars.get() : null;
    Jar jar = kept == null ? null : kept.get(inodeOf(key));
    if (jar != null && jar.key.equals(key)) {
      Opening opening = new Opening((File) FILE_OF_KEY.get(key), jar);
      FILE_OF_KEY.set(key, opening);
      await(opening);
    }
    return source;
  }

  /** Returns whether the JDK has opened this file for a Source, and it is still as the template found it. */
  @CalledByNative
  static boolean mayShowEmpty(Object awaited, RandomAccessFile file) {
    Opening opening = (Opening) awaited;
    if (PATH.get(file) == opening.getPath() && stampOf(file).equals(opening.jar.stamp)) {
      opening.shownEmpty = file;
    }
    return isShownEmpty(opening, file);
  }

  @CalledByNative
  static boolean isShownEmpty(Object awaited, RandomAccessFile file) {
    return ((Opening) awaited).shownEmpty == file;
  }

  @Override
  public Object put(Object key, Object source) {
    return super.put(key, completed(key, source));
  }

  @Override
  public Object putIfAbsent(Object key, Object source) {
    return super.putIfAbsent(key, completed(key, source));
  }

  private static Object completed(Object key, Object source) {
    if (FILE_OF_KEY.get(key) instanceof Opening opening) {
      FILE_OF_KEY.set(key, opening.file);
      for (int i = 0; opening.shownEmpty != null && i < DIRECTORY.length; i++) {
        DIRECTORY[i].set(source, opening.jar.directory[i]);
      }
    }
    return source;
  }

  /** The fields vary with the JDK's updates, but all the others describe the file's contents. */
  private static Slot[] fieldsOfDirectory() {
    List<Slot> fields = new ArrayList<>();
    for (Field field : SOURCE.type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && !Set.of("key", "refs", "zc", "zfile").contains(field.getName())) {
        fields.add(SOURCE.field(field.getName()));
      }
    }
    return fields.toArray(new Slot[0]);
  }

  private static Object[] directoryOf(Object source) {
    return Arrays.stream(DIRECTORY).map(field -> field.get(source)).toArray();
  }

  private static Object sourceOf(ZipFile zip) {
    Object resource = Internals.of("java.util.zip.ZipFile").field("res").get(zip);
    return Internals.of("java.util.zip.ZipFile$CleanableResource").field("zsrc").get(resource);
  }

  private static Object inodeOf(Object key) {
    return ((BasicFileAttributes) ATTRIBUTES_OF_KEY.get(key)).fileKey();
  }

  private static String stampOf(RandomAccessFile file) {
    return stampOfDescriptor((int) NUMBER.get(DESCRIPTOR.get(file)));
  }

  /** This method and the next return a text that differs once the file has changed. Call this one before reading. */
  private static native String stampOfPath(byte[] path);

  private static native String stampOfDescriptor(int number);

  private static native void intercept(Class<?> randomAccessFile, String suffixOfNatives);

  /** Has {@link #mayShowEmpty} called when this thread next asks for the length of a file. */
  private static native void await(Object opening);
}
