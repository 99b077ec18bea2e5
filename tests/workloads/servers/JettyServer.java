import java.io.IOException;
import java.net.InetSocketAddress;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Jetty with one servlet, and sessions. */
public final class JettyServer {
  public static final class Page extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      request.getSession();
      response.getWriter().print("served " + request.getRequestURI());
    }
  }

  public static void main(String[] args) throws Exception {
    Server server = new Server(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
    new ServletContextHandler(server, "/", ServletContextHandler.SESSIONS).addServlet(Page.class, "/*");
    server.start();
    server.join();
  }
}
