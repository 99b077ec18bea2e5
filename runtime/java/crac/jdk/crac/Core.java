package jdk.crac;

import java.util.concurrent.locks.ReentrantLock;
import zygote.internal.Checkpoint;

/** The entry to CRaC's API. Programs usually reach it through the library org.crac. */
public final class Core {
  private static final GlobalContext GLOBAL_CONTEXT = new GlobalContext();
  private static final ReentrantLock LOCK = new ReentrantLock();

  private Core() {}

  /** Returns the context whose resources are told of every checkpoint. It holds them weakly. */
  public static Context<Resource> getGlobalContext() {
    return GLOBAL_CONTEXT;
  }

  /**
   * Takes a checkpoint, after which this process ends. The call returns in each process that is restored from it.
   *
   * @throws CheckpointException if no checkpoint was taken. The restore hooks have run, and the program can go on.
   * @throws RestoreException if a restore hook, or the main method that the restore names, has failed
   */
  public static void checkpointRestore() throws CheckpointException, RestoreException {
    if (LOCK.isHeldByCurrentThread()) {
      throw failureBecause(new IllegalStateException("a hook has asked for another checkpoint"));
    }
    LOCK.lock();
    try (Checkpoint checkpoint = new Checkpoint()) {
      checkpointAndRunHooks(checkpoint);
      runNewMain();
    } finally {
      LOCK.unlock();
    }
  }

  private static void runNewMain() throws RestoreException {
    try {
      Checkpoint.runNewMain();
    } catch (ReflectiveOperationException e) {
      RestoreException failure = new RestoreException();
      failure.addSuppressed(e);
      throw failure;
    }
  }

  private static void checkpointAndRunHooks(Checkpoint checkpoint) throws CheckpointException, RestoreException {
    if (Checkpoint.restoreTime() >= 0) {
      throw failureBecause(new IllegalStateException("a restored app cannot take another checkpoint"));
    }
    CheckpointException failure = new CheckpointException();
    try {
      GLOBAL_CONTEXT.beforeCheckpoint(null);
      checkpoint.take().forEach(failure::addSuppressed);
    } catch (CheckpointException | RuntimeException e) {
      GlobalContext.addCauses(failure, e);
    }
    if (failure.getSuppressed().length == 0) {
      GLOBAL_CONTEXT.afterRestore(null);
      return;
    }
    try {
      GLOBAL_CONTEXT.afterRestore(null);
    } catch (RestoreException e) {
      GlobalContext.addCauses(failure, e);
    }
    throw failure;
  }

  /** org.crac copies only the suppressed exceptions, so a message would be lost. */
  private static CheckpointException failureBecause(Exception cause) {
    CheckpointException failure = new CheckpointException();
    failure.addSuppressed(cause);
    return failure;
  }
}
