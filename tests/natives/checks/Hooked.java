package checks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import zygote.os.Os;
import zygote.os.RuntimeInit;
import zygote.os.Trace;

/**
 * A library for the preload. It records its hooks, and fails in one if the property "fail" or the variable FAIL is
 * set.
 */
public final class Hooked {
  private static final List<String> CALLS = new ArrayList<>();

  static {
    CALLS.add("template=" + RuntimeInit.isTemplate());
    Trace.instant("in the template");
    Os.EventFd connection = connect();
    RuntimeInit.beforeFreeze(connection::close);
    RuntimeInit.beforeFreeze(() -> record("freeze 1", System.getProperty("fail")));
    RuntimeInit.beforeFreeze(() -> record("freeze 2", null));
    RuntimeInit.afterFork(() -> record("fork 1", System.getenv("FAIL")));
    RuntimeInit.afterFork(() -> record("fork 2 for " + System.getenv("WHO"), null));
  }

  private Hooked() {}

  public static void main(String[] arguments) {
    Trace.instant("in the app");
    System.out.println(CALLS + " forked=" + RuntimeInit.isForked());
  }

  private static Os.EventFd connect() {
    try {
      return new Os.EventFd();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void record(String call, String failure) {
    if (failure != null) throw new IllegalStateException(failure);
    CALLS.add(call);
  }
}
