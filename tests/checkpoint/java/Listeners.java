import static java.net.StandardProtocolFamily.INET;
import static java.net.StandardProtocolFamily.UNIX;
import static java.net.StandardSocketOptions.IP_MULTICAST_IF;
import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.net.StandardSocketOptions.SO_RCVBUF;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import jdk.crac.Core;

/** Opens one of each kind of descriptor that a checkpoint can hold, and uses them after the restore. */
public final class Listeners {
  private static Selector selector;

  private static void register(SelectableChannel channel, int operation) throws IOException {
    channel.configureBlocking(false).register(selector, operation);
  }

  private static String awaitSelection(SelectableChannel channel) throws IOException {
    SelectionKey key = channel.keyFor(selector);
    while (!selector.selectedKeys().contains(key)) {
      selector.select();
    }
    key.cancel();
    return "selected";
  }

  private static String connectTo(ServerSocketChannel server) throws IOException {
    SocketChannel.open(server.getLocalAddress()).close();
    return awaitSelection(server);
  }

  private static String kept(boolean areKept) {
    return areKept ? "options kept, " : "options lost, ";
  }

  public static void main(String[] args) throws Exception {
    selector = Selector.open();
    SocketAddress address = new InetSocketAddress(args[0], Integer.parseInt(args[1]));
    ServerSocketChannel tcp = ServerSocketChannel.open().setOption(SO_RCVBUF, 12_000).bind(address);
    register(tcp, SelectionKey.OP_ACCEPT);

    Path path = Path.of("socket").toAbsolutePath();
    ServerSocketChannel unix = ServerSocketChannel.open(UNIX).bind(UnixDomainSocketAddress.of(path));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
    register(unix, SelectionKey.OP_ACCEPT);

    NetworkInterface loopback = NetworkInterface.getByName("lo");
    InetSocketAddress group = new InetSocketAddress(args[0].replaceFirst("127", "239"), Integer.parseInt(args[1]));
    DatagramChannel udp = DatagramChannel.open(INET).setOption(SO_BROADCAST, true).bind(group);
    udp.setOption(IP_MULTICAST_IF, loopback).setOption(IP_MULTICAST_TTL, 0).join(group.getAddress(), loopback);
    register(udp, SelectionKey.OP_READ);

    Pipe pipe = Pipe.open();
    register(pipe.source(), SelectionKey.OP_READ);
    RandomAccessFile input = new RandomAccessFile("input", "r");
    input.readLine();
    PrintStream log = new PrintStream(new FileOutputStream("log", true));
    log.println("before");
    PrintStream output = new PrintStream(new FileOutputStream("/dev/stdout", true));
    PrintStream errors = new PrintStream(new FileOutputStream("/dev/stderr", true));

    Core.checkpointRestore();

    System.out.println("tcp: " + kept(tcp.getOption(SO_RCVBUF) == 12_000) + connectTo(tcp));
    System.out.println(
        "unix: " + connectTo(unix) + ", " + PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    udp.send(ByteBuffer.allocate(1), group);
    System.out.println("udp: " + kept(udp.getOption(SO_BROADCAST)) + awaitSelection(udp));
    pipe.sink().write(ByteBuffer.allocate(1));
    System.out.println("pipe: " + awaitSelection(pipe.source()));
    System.out.println("input: " + input.readLine());
    log.println("after");
    output.println("standard output");
    errors.println("standard error");
    System.out.println("ready");
    System.in.read();
  }
}
