import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** The app of the isolation tests and the soak. Its first argument says what it does. */
public final class Subject {
  private static volatile Object sink;

  private Subject() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> rest = Arrays.asList(args).subList(1, args.length);
    String first = rest.isEmpty() ? "" : rest.get(0);
    // clang-format off
    switch (args[0]) {
      case "append" -> append(Path.of(first), rest.get(1));
      case "connect" -> connectToSelf();
      case "echo" -> System.out.println(String.join(" ", rest));
      case "exec" -> System.exit(new ProcessBuilder(rest).inheritIO().start().waitFor());
      case "exit" -> System.exit(Integer.parseInt(first));
      case "flag" -> printVmFlag(first);
      case "hoard" -> hoard(Integer.parseInt(first));
      case "read" -> System.out.print(Files.readString(Path.of(first)));
      case "spin" -> spin(Long.parseLong(first));
      case "threads" -> startThreads(Integer.parseInt(first));
      case "wait" -> waitForEndOfInput();
      case "work" -> work(Integer.parseInt(first));
      default -> throw new IllegalArgumentException(args[0]);
    }
    // clang-format on
  }

  private static void append(Path file, String line) throws IOException {
    Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static void connectToSelf() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
         Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
      System.out.println(client.isConnected());
    }
  }

  private static void printVmFlag(String name) {
    System.out.println(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption(name).getValue());
  }

  private static void hoard(int megabytes) {
    List<byte[]> blocks = new ArrayList<>();
    while (blocks.size() < megabytes * 16) blocks.add(new byte[1 << 16]);
    System.out.println(blocks.size() / 16);
  }

  private static void spin(long milliseconds) {
    long end = System.nanoTime() + milliseconds * 1_000_000;
    while (System.nanoTime() < end) Thread.onSpinWait();
  }

  private static void startThreads(int count) {
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(() -> {
        while (true) LockSupport.park();
      });
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void waitForEndOfInput() throws IOException {
    System.out.println(ProcessHandle.current().pid());
    sink = System.in.readAllBytes();
  }

  /** Prints twice the sum of the numbers below {@code count}, keeping the collector and the compilers busy. */
  private static void work(int count) {
    CompletableFuture<Long> other = CompletableFuture.supplyAsync(() -> sumWithGarbage(count));
    long sum = sumWithGarbage(count);
    System.gc();
    System.out.println(sum + other.join());
  }

  private static long sumWithGarbage(int count) {
    return LongStream.range(0, count).peek(number -> sink = new byte[256]).sum();
  }
}
