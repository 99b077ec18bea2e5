package zygote.internal;

import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import zygote.internal.Internals.Slot;

/** Takes the place of a URLClassLoader's list of open jars. The JDK iterates over that list only to close them. */
@SuppressWarnings("serial") // The class loader never serializes its list.
final class CloseWatch extends ArrayList<Object> {
  private static final Slot SEARCH_PATH = Internals.of("java.net.URLClassLoader").field("ucp");
  private static final Slot OPEN_JARS = Internals.of("jdk.internal.loader.URLClassPath").field("loaders");

  private final DonorLoader donor;

  private CloseWatch(Collection<?> jars, DonorLoader donor) {
    super(jars);
    this.donor = donor;
  }

  /** Tells the donor when the loader is closed. It does nothing for another kind of loader. */
  static void install(ClassLoader loader, DonorLoader donor) {
    Object searchPath = loader instanceof URLClassLoader ? SEARCH_PATH.get(loader) : null;
    if (searchPath != null) {
      synchronized (searchPath) {
        OPEN_JARS.set(searchPath, new CloseWatch((Collection<?>) OPEN_JARS.get(searchPath), donor));
      }
    }
  }

  @Override
  public Iterator<Object> iterator() {
    donor.giveWhatVerifierLoaded();
    return super.iterator();
  }
}
