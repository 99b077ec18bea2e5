import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;

/** Tomcat with one servlet, sessions and an access log. */
public final class TomcatServer {
  private static final class Page extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      request.getSession();
      response.getWriter().print("served " + request.getRequestURI());
    }
  }

  public static void main(String[] args) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(args[1]));
    tomcat.getConnector().setProperty("address", args[0]);
    AccessLogValve log = new AccessLogValve();
    log.setPattern("common");
    tomcat.getHost().getPipeline().addValve(log);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "page", new Page()).addMapping("/*");
    tomcat.start();
    tomcat.getServer().await();
  }
}
