import java.sql.Connection;
import java.sql.SQLException;

/** The last thousand readings, in an H2 file. Each request stores one and sums up its sensor. */
public final class HistoryService {
  private static void store(Connection connection, int number) throws SQLException {
    try (var merge = connection.prepareStatement("MERGE INTO readings VALUES (?, ?, ?, CURRENT_TIMESTAMP)");
         var query = connection.prepareStatement("SELECT COUNT(*) FILTER (WHERE level = ?), AVG(level), MAX(taken) "
             + "FROM readings WHERE sensor = ?")) {
      String sensor = "sensor-" + number % 20;
      merge.setInt(1, number % 1000);
      merge.setString(2, sensor);
      merge.setInt(3, number);
      merge.executeUpdate();
      query.setInt(1, number);
      query.setString(2, sensor);
      try (var summary = query.executeQuery()) {
        summary.next();
        Requests.expect(1, summary.getInt(1));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Database database = new Database("jdbc:h2:./history/readings;CACHE_SIZE=2048",
        "CREATE TABLE IF NOT EXISTS readings (slot INT PRIMARY KEY, sensor VARCHAR, level INT, taken TIMESTAMP)",
        "CREATE INDEX IF NOT EXISTS by_sensor ON readings (sensor)");
    database.connection();
    Endpoint.serve(args, number -> store(database.connection(), number));
  }
}
