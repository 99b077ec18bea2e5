import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Reports on the process that it runs in. The first argument says what to do. */
public final class Probe {
  private Probe() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "echo":
        System.out.println(Arrays.asList(arguments).subList(1, arguments.length));
        break;
      case "surroundings":
        surroundings();
        break;
      case "stack":
        System.out.println(Thread.currentThread() + " " + Arrays.toString(new Throwable().getStackTrace()));
        break;
      case "exit":
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(Integer.parseInt(arguments[1]));
        break;
      case "throw":
        throw new IllegalStateException("thrown from main");
      case "outlive":
        outliveMain();
        break;
      case "wait":
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.println(ProcessHandle.current().pid());
        Thread.sleep(Long.MAX_VALUE);
        break;
      case "listen":
        listen(Integer.parseInt(arguments[1]));
        break;
      default:
        throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void surroundings() throws Exception {
    System.out.println(
        System.getProperty("user.dir") + " " + new File("x").getAbsolutePath() + " " + Path.of("x").toRealPath());
    System.out.println(Files.readString(Path.of("x")) + " " + new String(System.in.readAllBytes()));
    System.out.println(System.getenv());
    System.out.println(
        ProcessHandle.current().pid() == Long.parseLong(new File("/proc/self").getCanonicalFile().getName()));
    try (InputStream output = new ProcessBuilder("sh", "-c", "echo $ONLY_HERE; pwd").start().getInputStream()) {
      output.transferTo(System.out);
    }
    System.err.println("to stderr");
  }

  private static void outliveMain() {
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    new Thread(() -> {
      try {
        main.join();
        System.out.println("after main, in " + Thread.currentThread().getName());
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }).start();
  }

  /** Exits while a thread is in accept(), which keeps a socket open after close(). */
  private static void listen(int port) throws Exception {
    ServerSocket server = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    Thread acceptor = new Thread(() -> {
      try {
        server.accept().close();
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    });
    acceptor.setDaemon(true);
    acceptor.start();
    System.out.print(server.getLocalPort());
  }
}
