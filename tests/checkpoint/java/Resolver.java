import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.crac.Core;

/** Looks up a name before its checkpoint and after it. Like Netty, it also reads the file itself. */
public final class Resolver {
  public static void main(String[] args) throws Exception {
    Files.readString(Path.of("/etc/hosts"));
    System.out.println(InetAddress.getByName("database.test").getHostAddress());
    Core.checkpointRestore();
    System.out.println(InetAddress.getByName("database.test").getHostAddress());
  }
}
