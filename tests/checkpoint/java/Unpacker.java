import java.nio.file.Files;
import java.nio.file.Path;
import jdk.crac.Core;

/** Loads a native library and deletes its file, as libraries do that carry one in their jar. */
public final class Unpacker {
  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    Files.delete(Path.of(args[0]));
    Core.checkpointRestore();
  }
}
