import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JSON API on Jetty, with Jackson and Logback. Each request writes a report and reads it back. */
public final class ApiService {
  private static final Logger LOG = LoggerFactory.getLogger(ApiService.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  public record Reading(String sensor, double value, Map<String, String> tags) {}

  public record Report(int number, List<Reading> readings) {}

  public static final class Reports extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      int number = Requests.numberOf(request.getRequestURI());
      Report report = new Report(number, IntStream.range(0, 20).mapToObj(i -> reading(i, number)).toList());
      String text = JSON.writeValueAsString(report);
      Requests.expect(report, JSON.readValue(text, Report.class));
      LOG.info("report {} has {} characters", number, text.length());
      response.getWriter().print("served " + request.getRequestURI());
    }

    private static Reading reading(int sensor, int number) {
      return new Reading("sensor-" + sensor, number / 8.0 + sensor, Map.of("unit", "kPa"));
    }
  }

  public static void main(String[] args) throws Exception {
    Server server = new Server(new QueuedThreadPool(8, 2));
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost(args[0]);
    connector.setPort(Integer.parseInt(args[1]));
    server.addConnector(connector);
    new ServletContextHandler(server, "/").addServlet(Reports.class, "/*");
    server.start();
    server.join();
  }
}
