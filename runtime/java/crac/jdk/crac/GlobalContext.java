package jdk.crac;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Runs the checkpoint hooks newest first, and the restore hooks oldest first. All run even if one throws. */
final class GlobalContext extends Context<Resource> {
  // A list, because org.crac's proxies have no working hashCode().
  private final List<WeakReference<Resource>> registered = new ArrayList<>();
  private List<Resource> notified = List.of();

  @Override
  public synchronized void register(Resource resource) {
    if (Integer.bitCount(registered.size()) == 1) {
      registered.removeIf(each -> each.refersTo(null));
    }
    registered.add(new WeakReference<>(resource));
  }

  @Override
  public void beforeCheckpoint(Context<? extends Resource> parent) throws CheckpointException {
    notified = liveResources();
    CheckpointException failure = new CheckpointException();
    for (int i = notified.size() - 1; i >= 0; i--) {
      try {
        notified.get(i).beforeCheckpoint(this);
      } catch (Throwable thrown) {
        addCauses(failure, thrown);
      }
    }
    if (failure.getSuppressed().length > 0) {
      throw failure;
    }
  }

  @Override
  public void afterRestore(Context<? extends Resource> parent) throws RestoreException {
    List<Throwable> causes = new ArrayList<>();
    for (Resource resource : notified) {
      try {
        resource.afterRestore(this);
      } catch (Throwable thrown) {
        causes.add(thrown);
      }
    }
    notified = List.of();
    if (!causes.isEmpty()) {
      RestoreException failure = new RestoreException();
      causes.forEach(cause -> addCauses(failure, cause));
      throw failure;
    }
  }

  /** Keeps the list of causes flat: an inner context's exception gives its causes instead of itself. */
  static void addCauses(Exception failure, Throwable thrown) {
    boolean isOfContext = thrown instanceof CheckpointException || thrown instanceof RestoreException;
    boolean hasOnlyCauses = isOfContext && thrown.getSuppressed().length > 0;
    for (Throwable cause : hasOnlyCauses ? thrown.getSuppressed() : new Throwable[] {thrown}) {
      failure.addSuppressed(cause);
    }
  }

  private synchronized List<Resource> liveResources() {
    List<Resource> resources = new ArrayList<>();
    for (WeakReference<Resource> reference : registered) {
      Resource resource = reference.get();
      if (resource != null) {
        resources.add(resource);
      }
    }
    return resources;
  }
}
