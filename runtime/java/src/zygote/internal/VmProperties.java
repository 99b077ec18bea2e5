package zygote.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import zygote.jni.CalledByNative;

/**
 * Supplies the properties that System.setProperties(null) restores. The JDK would ask the JVM for them, but the JVM
 * knows only the template's properties.
 */
final class VmProperties {
  /**
   * Unless the JVM supplies these properties, the JDK takes them from libjava, which still has the values that it got
   * from the C library in the template.
   */
  private static final List<String> OF_PROCESS =
      List.of("user.dir", "user.name", "user.home", "sun.stdout.encoding", "sun.stderr.encoding");

  /** With these properties zjava tells the template what to do, so the program must not see them. */
  private static final List<String> OF_ZJAVA =
      List.of(ManifestGrants.REQUEST, SystemClassPath.URLS_PROPERTY, CoverageAgent.REQUEST);

  private static List<String> ofTemplate;
  private static String[] ofRequest = {};
  private static final String[] valuesOfProcess = new String[OF_PROCESS.size()];

  private VmProperties() {}

  static Consumer<AppliedRequest> repair() {
    Internals raw = Internals.of("jdk.internal.util.SystemProps$Raw");
    ofTemplate = Arrays.asList((String[]) raw.method("vmProperties").invoke(null));
    Host.interceptVmProperties(raw.type);
    return request -> {
      ofRequest = request.properties;
      for (int i = 0; i < valuesOfProcess.length; i++) {
        valuesOfProcess[i] = System.getProperty(OF_PROCESS.get(i));
      }
    };
  }

  /** Returns the properties as name, value, name, value and so on. If a name is repeated, the later value wins. */
  @CalledByNative
  static String[] list() {
    List<String> list = new ArrayList<>();
    for (int i = 0; i < ofTemplate.size() && ofTemplate.get(i) != null; i += 2) {
      if (!OF_ZJAVA.contains(ofTemplate.get(i))) {
        list.addAll(ofTemplate.subList(i, i + 2));
      }
    }
    list.addAll(Arrays.asList(ofRequest));
    for (int i = 0; i < valuesOfProcess.length; i++) {
      if (valuesOfProcess[i] != null) {
        list.addAll(List.of(OF_PROCESS.get(i), valuesOfProcess[i]));
      }
    }
    return list.toArray(new String[0]);
  }
}
