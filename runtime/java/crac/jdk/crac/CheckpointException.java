package jdk.crac;

/** No checkpoint was taken. The causes are the suppressed exceptions. */
public class CheckpointException extends Exception {
  private static final long serialVersionUID = 1;

  public CheckpointException() {}

  public CheckpointException(String message) {
    super(message);
  }
}
