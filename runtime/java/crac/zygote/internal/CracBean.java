package zygote.internal;

import java.util.Map;
import java.util.Set;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import jdk.crac.management.CRaCMXBean;
import sun.management.spi.PlatformMBeanProvider.PlatformComponent;

/** Implements CRaC's MXBean. */
final class CracBean implements CRaCMXBean {
  private static final String NAME = "jdk.management:type=CRaC";

  /** Adds the bean to the JDK's own. Only modules that are part of the JDK can do that through a service. */
  static void install() {
    Internals finder = Internals.of("java.lang.management.ManagementFactory$PlatformMBeanFinder");
    Internals.of("java.lang.Module")
        .method("implAddExports", String.class, Module.class)
        .invoke(finder.type.getModule(), "sun.management.spi", CracBean.class.getModule());
    @SuppressWarnings("unchecked")
    Map<String, Object> components = (Map<String, Object>) finder.method("getMap").invoke(null);
    components.put(NAME, new Component());
  }

  @Override
  public long getUptimeSinceRestore() {
    return Checkpoint.uptimeSinceRestore();
  }

  @Override
  public long getRestoreTime() {
    return Checkpoint.restoreTime();
  }

  @Override
  public ObjectName getObjectName() {
    try {
      return new ObjectName(NAME);
    } catch (MalformedObjectNameException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Component implements PlatformComponent<CRaCMXBean> {
    private final CRaCMXBean bean = new CracBean();

    @Override
    public Set<String> mbeanInterfaceNames() {
      return Set.of(CRaCMXBean.class.getName());
    }

    @Override
    public Set<Class<? extends CRaCMXBean>> mbeanInterfaces() {
      return Set.of(CRaCMXBean.class);
    }

    @Override
    public Map<String, CRaCMXBean> nameToMBeanMap() {
      return Map.of(NAME, bean);
    }

    @Override
    public String getObjectNamePattern() {
      return NAME;
    }
  }
}
