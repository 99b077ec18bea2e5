package zygote.os;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** Makes sure that the package's natives are registered. Every class that has one calls this as it initializes. */
final class NativeTable {
  static {
    // On the boot class path, the zygote has registered them already.
    if (NativeTable.class.getClassLoader() != null) System.load(jar().resolveSibling("libzygote_os.so").toString());
  }

  private NativeTable() {}

  static void require() {}

  private static Path jar() {
    try {
      return Path.of(NativeTable.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toRealPath();
    } catch (IOException | URISyntaxException e) {
      throw new UnsatisfiedLinkError("cannot find the folder of zygote.jar: " + e);
    }
  }
}
