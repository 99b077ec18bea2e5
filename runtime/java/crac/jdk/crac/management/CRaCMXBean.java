package jdk.crac.management;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;

/** Tells when this process was restored. Both times are -1 if it was not. */
public interface CRaCMXBean extends PlatformManagedObject {
  /** Returns the milliseconds since the restore. */
  long getUptimeSinceRestore();

  /** Returns the time of the restore, in milliseconds since 1970. */
  long getRestoreTime();

  static CRaCMXBean getCRaCMXBean() {
    return ManagementFactory.getPlatformMXBean(CRaCMXBean.class);
  }
}
