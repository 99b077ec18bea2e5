package jdk.crac;

/** Something that must be told of a checkpoint and of the restore. See {@link Context#register}. */
public interface Resource {
  /** If this throws, no checkpoint is taken. */
  void beforeCheckpoint(Context<? extends Resource> context) throws Exception;

  /** Runs in each restored process, and also in the original one if its checkpoint has failed. */
  void afterRestore(Context<? extends Resource> context) throws Exception;
}
