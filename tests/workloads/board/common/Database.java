import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A connection that is closed for a checkpoint, which cannot hold a file that is open for writing. */
final class Database {
  private final String url;
  private final String[] setUp;
  private final Object hook; // CRaC holds it only weakly
  private Connection connection;

  Database(String url, String... setUp) throws ReflectiveOperationException {
    this.url = url;
    this.setUp = setUp;
    hook = registerHook();
  }

  synchronized Connection connection() throws SQLException {
    if (connection == null) {
      connection = DriverManager.getConnection(url);
      try (var statement = connection.createStatement()) {
        for (String sql : setUp) {
          statement.execute(sql);
        }
      }
    }
    return connection;
  }

  private synchronized void close() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  // A real service would use the library org.crac, which does the same. Debian does not have it.
  private Object registerHook() throws ReflectiveOperationException {
    Class<?> resource;
    try {
      resource = Class.forName("jdk.crac.Resource");
    } catch (ClassNotFoundException noCheckpoints) {
      return null;
    }
    Object proxy = Proxy.newProxyInstance(Database.class.getClassLoader(), new Class<?>[] {resource}, this::onCall);
    Object context = Class.forName("jdk.crac.Core").getMethod("getGlobalContext").invoke(null);
    Class.forName("jdk.crac.Context").getMethod("register", resource).invoke(context, proxy);
    return proxy;
  }

  private Object onCall(Object proxy, Method method, Object[] arguments) throws Exception {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this);
    }
    if (method.getName().equals("beforeCheckpoint")) {
      close();
    }
    return null;
  }
}
