package zygote.os;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Hears of devices as they come, change and go. It listens to the kernel alone, so it needs no udev. */
public final class UEventObserver extends Handle {
  static {
    NativeTable.require();
  }

  /** One event, as variables such as {@code SUBSYSTEM} and {@code DEVNAME}. */
  public record UEvent(Map<String, String> variables) {
    /** What happened, such as {@code add}, {@code change} or {@code remove}. */
    public String action() {
      return variables.get("ACTION");
    }

    /** The device's folder, under {@code /sys}. */
    public String devicePath() {
      return variables.get("DEVPATH");
    }
  }

  private final Map<String, String> match;

  /** Starts to queue the events that have all these variables, such as {@code Map.of("SUBSYSTEM", "tty")}. */
  public UEventObserver(Map<String, String> match) throws IOException {
    this(Map.copyOf(match), subscribe());
  }

  private UEventObserver(Map<String, String> match, int fd) {
    super(new Descriptor(fd, "uevent socket"));
    this.match = match;
  }

  /** Waits for an event. Empty if the timeout came first. Fails once with ENOBUFS if unread events were lost. */
  public Optional<UEvent> next(Duration timeout) throws IOException {
    return descriptor.whenReady(Descriptor.Event.READABLE, timeout, this::receiveMatching);
  }

  private UEvent receiveMatching(int fd) throws IOException {
    while (true) {
      Map<String, String> variables = new HashMap<>();
      for (String field : receive(fd)) {
        String[] nameAndValue = field.split("=", 2);
        variables.put(nameAndValue[0], nameAndValue[1]);
      }
      if (variables.entrySet().containsAll(match.entrySet())) return new UEvent(Map.copyOf(variables));
    }
  }

  private static native int subscribe() throws IOException;
  /** The NAME=VALUE fields of the next event. Fails with EAGAIN if there is none. */
  private static native String[] receive(int fd) throws IOException;
}
