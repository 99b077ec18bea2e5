package jdk.crac;

/** The app was restored, but some of its hooks failed. Their exceptions are the suppressed ones. */
public class RestoreException extends Exception {
  private static final long serialVersionUID = 1;

  public RestoreException() {}

  public RestoreException(String message) {
    super(message);
  }
}
