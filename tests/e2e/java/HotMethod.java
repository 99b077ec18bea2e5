import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Runs a hot method in its initializer, and prints what the JVM said then. A template preloads this class. */
public final class HotMethod {
  private static final String REPORT;

  static {
    for (int call = 0; call < 100_000; call++) {
      measure("word");
    }
    System.load(System.getProperty("jit.rig"));
    HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    REPORT = "highest tier " + flags.getVMOption("TieredStopAtLevel").getValue() + ", bytes of profiling data "
        + profilingDataSize("measure(Ljava/lang/Object;)I");
  }

  private HotMethod() {}

  public static void main(String[] arguments) {
    System.out.println(REPORT);
  }

  private static int measure(Object word) {
    return word instanceof String ? 1 : 0;
  }

  /** Returns 0 if the method has no such data. */
  private static native int profilingDataSize(String method);
}
