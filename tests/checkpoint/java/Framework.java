import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;

/**
 * Does what Spring's DefaultLifecycleProcessor does, and reaches the API as org.crac does: by reflection, with a proxy
 * for the resource. With "onRefresh" it takes its checkpoint before it starts its service.
 */
public final class Framework {
  private static final CyclicBarrier BARRIER = new CyclicBarrier(2);
  private static Object resource;
  private static Thread service;

  private static void await() {
    try {
      BARRIER.await();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void serve() {
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException stopped) {
      // The thread ends.
    }
  }

  private static void startService() {
    service = new Thread(Framework::serve, "service");
    service.setDaemon(false);
    service.start();
  }

  private static void beforeCheckpoint() throws InterruptedException {
    Thread preventShutdown = new Thread(() -> {
      await();
      await();
    });
    preventShutdown.setDaemon(false);
    preventShutdown.start();
    await();
    if (service != null) {
      service.interrupt();
      service.join();
    }
    System.out.println("stopped");
  }

  private static void afterRestore() throws ReflectiveOperationException {
    if (service != null) {
      startService();
    }
    await();
    var type = Class.forName("jdk.crac.management.CRaCMXBean").asSubclass(PlatformManagedObject.class);
    long uptime = (Long) type.getMethod("getUptimeSinceRestore").invoke(ManagementFactory.getPlatformMXBean(type));
    System.out.println(uptime >= 0 ? "restarted, with a time of restore" : "restarted");
  }

  private static Object handle(Object proxy, Method method, Object[] arguments) throws Exception {
    switch (method.getName()) {
      case "beforeCheckpoint" -> beforeCheckpoint();
      case "afterRestore" -> afterRestore();
      default -> throw new UnsupportedOperationException(method.getName());
    }
    return null;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Class<?> core = Class.forName("jdk.crac.Core");
    Class<?> resourceType = Class.forName("jdk.crac.Resource");
    resource = Proxy.newProxyInstance(Framework.class.getClassLoader(), new Class<?>[] {resourceType}, Framework::handle);
    Object context = core.getMethod("getGlobalContext").invoke(null);
    Class.forName("jdk.crac.Context").getMethod("register", resourceType).invoke(context, resource);
    if (args[0].equals("onRefresh")) {
      core.getMethod("checkpointRestore").invoke(null);
    } else {
      startService();
    }
    System.out.println("started");
  }
}
