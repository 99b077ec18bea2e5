import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A TLS client. It passes each request, over a new connection, to an HTTPS server of its own, 100 ports further on. */
public final class UplinkService {
  private static final char[] PASSWORD = "benchmark".toCharArray();

  private static SSLContext tlsContext() throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    try (InputStream in = UplinkService.class.getResourceAsStream("keys.p12")) {
      store.load(in, PASSWORD);
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    context.getServerSessionContext().setSessionCacheSize(20);
    return context;
  }

  public static void main(String[] args) throws Exception {
    SSLContext tls = tlsContext();
    int port = Integer.parseInt(args[1]) + 100;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpsServer server = HttpsServer.create(new InetSocketAddress(args[0], port), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    Endpoint.serve(server, number -> {});
    Endpoint.serve(args, number -> {
      try (var socket = tls.getSocketFactory().createSocket(args[0], port)) {
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(("GET /" + number + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
        String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
        Requests.expect("served /" + number, answer.substring(answer.lastIndexOf('\n') + 1));
      }
    });
  }
}
