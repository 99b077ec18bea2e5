package zygote.os;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Structured entries, for programs to read. They go where those of {@link Log} go. */
public final class EventLog {
  private static final Pattern FIELD_NAME = Pattern.compile("[a-z][a-z0-9_]{0,57}");

  private EventLog() {}

  /**
   * Logs an event at {@code INFO}. Its message lists the fields by name, as {@code door="front" open="true"}. The
   * journal also gets each as a field of its own, such as {@code EVENT_DOOR}.
   *
   * @param fields each name is a lower-case letter and up to 57 more letters, digits or underscores
   */
  public static void write(String tag, Map<String, ?> fields) {
    StringJoiner message = new StringJoiner(" ");
    List<String> journalFields = new ArrayList<>();
    new TreeMap<String, Object>(fields).forEach((name, value) -> {
      if (!FIELD_NAME.matcher(name).matches()) throw new IllegalArgumentException("not a field's name: " + name);
      String text = value.toString();
      message.add(name + "=\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
      journalFields.add("EVENT_" + name.toUpperCase(Locale.ROOT));
      journalFields.add(text.replace("\0", "\\x00"));
    });
    Log.write(Log.Level.INFO, tag, message.toString(), journalFields);
  }
}
