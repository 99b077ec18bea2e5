import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Keeps a file mapped for writing, but not open, and writes the first byte of its input there. */
public final class Mapper {
  public static void main(String[] args) throws Exception {
    MappedByteBuffer buffer;
    try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
      buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1);
    }
    System.out.println("open");
    buffer.put((byte) System.in.read());
  }
}
