import java.sql.Connection;
import java.sql.SQLException;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** The last thousand events, in SQLite through JNI, and in a Log4j log. Each request stores one and finds it again. */
public final class EventsService {
  private static final Logger LOG = LogManager.getLogger(EventsService.class);

  private static void store(Connection connection, int number) throws SQLException {
    try (var insert = connection.prepareStatement("INSERT OR REPLACE INTO events VALUES (?, ?, datetime())");
         var query = connection.prepareStatement("SELECT slot FROM events WHERE message = ?")) {
      String message = String.format("door %d opened for card %08x", number % 7, number);
      insert.setInt(1, number % 1000);
      insert.setString(2, message);
      insert.executeUpdate();
      query.setString(1, message);
      try (var found = query.executeQuery()) {
        found.next();
        Requests.expect(number % 1000, found.getInt(1));
      }
      LOG.info("stored: {}", message);
    }
  }

  public static void main(String[] args) throws Exception {
    // Given a plain path, the driver looks at the file from Java. A checkpoint would then depend on the file, because
    // zygote cannot see that a JNI library writes to it. Log4j has made the folder.
    Database database = new Database("jdbc:sqlite:file:events/events.db", "PRAGMA journal_mode = WAL",
        "PRAGMA synchronous = NORMAL", "CREATE TABLE IF NOT EXISTS events (slot INTEGER PRIMARY KEY, message, time)");
    database.connection();
    Endpoint.serve(args, number -> store(database.connection(), number));
  }
}
