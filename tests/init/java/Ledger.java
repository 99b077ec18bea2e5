import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Listens on the HOST and PORT in its arguments once the file "go" exists, and exits with 7 when a client connects. Its
 * shutdown hook takes a while, and then adds a line to the file "rows".
 */
public final class Ledger {
  private Ledger() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(Ledger::writeLastRow));
    System.out.println("opening");
    while (!Files.exists(Path.of("go"))) Thread.sleep(10);
    try (var listener = new ServerSocket(Integer.parseInt(arguments[1]), 1, InetAddress.getByName(arguments[0]))) {
      System.err.println("listening");
      listener.accept().close();
    }
    System.exit(7);
  }

  private static void writeLastRow() {
    try {
      Thread.sleep(250);
      Files.writeString(Path.of("rows"), "row\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      System.out.print("closed");
      System.out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
