import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;

/** A web console on Tomcat, with an access log. Each request logs in and out. */
public final class ConsoleService {
  private static final class Page extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      HttpSession session = request.getSession();
      session.setAttribute("page", Requests.numberOf(request.getRequestURI()));
      session.setAttribute("since", DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now()));
      response.setHeader("Last-Modified", (String) session.getAttribute("since"));
      response.setContentType("text/plain;charset=UTF-8");
      response.getWriter().print("served " + request.getRequestURI());
      session.invalidate();
    }
  }

  public static void main(String[] args) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir("console");
    tomcat.setPort(Integer.parseInt(args[1]));
    tomcat.getConnector().setProperty("address", args[0]);
    tomcat.getConnector().setProperty("minSpareThreads", "2");
    tomcat.getConnector().setProperty("maxThreads", "8");
    AccessLogValve log = new AccessLogValve();
    log.setPattern("common");
    tomcat.getHost().getPipeline().addValve(log);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "page", new Page()).addMapping("/*");
    tomcat.start();
    tomcat.getServer().await();
  }
}
