package zygote.internal;

import java.io.FileDescriptor;
import java.io.InputStream;
import java.io.PrintStream;

/** The standard streams that the JVM started with. */
final class StandardStreams {
  static final InputStream IN = System.in;
  static final PrintStream OUT = System.out;
  static final PrintStream ERR = System.err;

  private StandardStreams() {}

  static void restore() {
    System.setIn(IN);
    System.setOut(OUT);
    System.setErr(ERR);
  }

  /** What System.in has buffered came from the caller of the process that took the checkpoint. */
  static void dropUnreadInput() {
    Internals buffer = Internals.of("java.io.BufferedInputStream");
    buffer.field("pos").set(IN, buffer.field("count").get(IN));
  }

  /** Flushes the streams, or every child would print what is in their buffers. Fails the boot if one was closed. */
  static void flushAndAudit() {
    System.out.flush();
    System.err.flush();
    OUT.flush();
    ERR.flush();
    if (!FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) {
      throw new NotForkableException("the preload or warm-up closed a standard stream, so no child could use it; "
          + "give the warm-up a command that writes to a file");
    }
  }
}
