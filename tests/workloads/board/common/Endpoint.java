import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The HTTP side of a service whose own library has none. */
final class Endpoint {
  /** Does a request's work, and throws if the result is wrong. */
  interface Work {
    void run(int number) throws Exception;
  }

  private Endpoint() {}

  static void serve(String[] args, Work work) throws IOException {
    serve(HttpServer.create(new InetSocketAddress(args[0], Integer.parseInt(args[1])), 0), work);
  }

  static void serve(HttpServer server, Work work) {
    server.createContext("/", exchange -> {
      String path = exchange.getRequestURI().getPath();
      try {
        work.run(Requests.numberOf(path));
        reply(exchange, 200, "served " + path);
      } catch (Exception failure) {
        reply(exchange, 500, failure.toString());
      }
    });
    server.start();
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
