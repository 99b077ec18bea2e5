package zygote.internal;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The main class of a dummy request that has no effect. The template and its spares run that request, so that the code
 * on the way to main is ready for the real one. See rehearse_app() in runtime/child/app.h.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** Prints to the file that the argument names, or nowhere if it is empty. A spare may not be allowed to open one. */
  public static void main(String[] arguments) throws IOException {
    try (OutputStream sink =
             arguments[0].isEmpty() ? OutputStream.nullOutputStream() : new FileOutputStream(arguments[0])) {
      new PrintStream(new BufferedOutputStream(sink, 128), true).println("rehearsal");
    }
  }
}
