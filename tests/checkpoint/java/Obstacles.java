import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Holds one of each thing that a checkpoint cannot hold, until it reads a line. Then it echoes a second line. */
public final class Obstacles {
  private static final List<Closeable> OPEN = new ArrayList<>();

  private static void connect(InetSocketAddress address) throws IOException {
    OPEN.add(ServerSocketChannel.open().bind(address));
    OPEN.add(SocketChannel.open(address));
  }

  private static void write() throws IOException {
    OPEN.add(new FileOutputStream("written"));
  }

  private static void lock() throws IOException {
    OPEN.add(FileChannel.open(Files.createFile(Path.of("locked"))).lock(0, 1, true).channel());
  }

  private static void fillPipe() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.sink().write(ByteBuffer.allocate(1));
    OPEN.addAll(List.of(pipe.sink(), pipe.source()));
  }

  private static void watch() throws IOException {
    OPEN.add(FileSystems.getDefault().newWatchService());
  }

  private static Process startSubprocess() throws IOException {
    return new ProcessBuilder("sleep", "600").inheritIO().start();
  }

  public static void main(String[] args) throws Exception {
    connect(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
    write();
    lock();
    fillPipe();
    watch();
    Process subprocess = startSubprocess();
    OPEN.add(subprocess::destroy);
    System.out.println("open");

    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    input.readLine();
    for (Closeable each : OPEN) {
      each.close();
    }
    subprocess.waitFor();
    // A WatchService's thread closes its descriptors after close() has returned.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("FileSystemWatchService")) {
        thread.join();
      }
    }
    System.out.println("closed");
    System.out.println(input.readLine());
  }
}
