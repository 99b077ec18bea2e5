import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinPool;
import java.util.logging.Logger;

/** Sets properties that the JDK reads once, and shows what came of them. */
public final class Settings {
  private Settings() {}

  public static void main(String[] arguments) throws Exception {
    System.setProperty("java.io.tmpdir", arguments[0]);
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
    System.setProperty("java.locale.providers", "SPI");
    System.setProperty("java.net.preferIPv4Stack", "true");
    System.setProperty("java.util.logging.SimpleFormatter.format", "logged %5$s%n");
    System.setProperty("user.timezone", "Asia/Tokyo");

    File ioFile = File.createTempFile("settings", null);
    Path nioFile = Files.createTempFile("settings", null);
    System.out.println(
        ioFile.getParent() + " " + nioFile.getParent() + " " + ioFile.delete() + Files.deleteIfExists(nioFile));
    System.out.println("parallelism " + ForkJoinPool.getCommonPoolParallelism());
    System.out.println(
        DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(Locale.GERMANY).format(LocalDate.EPOCH));
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getByName("::1"), 0));
      System.out.println("has IPv6");
    } catch (SocketException e) {
      System.out.println(e.getMessage());
    }
    System.out.println(TimeZone.getDefault().getID());
    Logger.getGlobal().info("once");
  }
}
