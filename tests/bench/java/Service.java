import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Locale;

/** A small HTTP service on a free loopback port, which it prints. With "rehearse" it serves itself and ends. */
public final class Service {
  private static final int REHEARSED_REQUESTS = 20;

  private static void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/gc")) {
      System.gc();
    }
    byte[] body = ("served " + path.toUpperCase(Locale.ROOT)).getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static void rehearse(InetSocketAddress address) throws IOException {
    for (int i = 0; i < REHEARSED_REQUESTS; i++) {
      try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
        socket.getOutputStream().write(("GET /item/" + i + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
        String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
        System.out.println(reply.substring(reply.lastIndexOf('\n') + 1));
      }
    }
  }

  public static void main(String[] args) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Service::answer);
    server.start();
    if (args.length > 0 && args[0].equals("rehearse")) {
      rehearse(server.getAddress());
      server.stop(0);
    } else {
      System.out.println(server.getAddress().getPort());
    }
  }
}
