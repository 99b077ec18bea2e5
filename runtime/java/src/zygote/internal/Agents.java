package zygote.internal;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import zygote.internal.Internals.Slot;
import zygote.jni.CalledByNative;

/**
 * Knows what the Java agents in this process have asked for, whether they were named on the command line or attached
 * later. The native half is in runtime/child/agent_watch.cpp.
 */
final class Agents {
  private static final String MOCKITO_TRANSFORMER = "org.mockito.internal.creation.bytebuddy.InlineBytecodeGenerator";

  private static Slot[] managersOfAgent;
  private static Slot entriesOfManager;
  private static Slot transformerOfEntry;
  // These are the Instrumentation objects that have ever had a transformer. Both collections are copied on writing.
  private static volatile Object[] agents = {};
  private static volatile Set<String> addedToBootPath = new HashSet<>();

  private Agents() {}

  static void install() {
    Internals agent = Internals.inModule("java.instrument", "sun.instrument.InstrumentationImpl").orElse(null);
    if (agent == null) {
      return;
    }
    managersOfAgent = new Slot[] {agent.field("mTransformerManager"), agent.field("mRetransfomableTransformerManager")};
    entriesOfManager = Internals.of("sun.instrument.TransformerManager").field("mTransformerList");
    transformerOfEntry = Internals.of("sun.instrument.TransformerManager$TransformerInfo").field("mTransformer");
    intercept(agent.type);
  }

  /**
   * Returns whether an agent could change the class of this binary name if it were loaded now. A preloaded copy must
   * then not be used. An agent can do so with a transformer, or by adding a class of that name to the boot class path.
   */
  static boolean mayTransform(String className) {
    for (Object agent : agents) {
      for (Slot managerOfAgent : managersOfAgent) {
        Object manager = managerOfAgent.get(agent);
        if (manager != null && mayTransform(manager, className)) {
          return true;
        }
      }
    }
    return addedToBootPath.contains(className);
  }

  private static boolean mayTransform(Object manager, String className) {
    for (Object entry : (Object[]) entriesOfManager.get(manager)) {
      if (!leavesAlone(transformerOfEntry.get(entry), className)) {
        return true;
      }
    }
    return false;
  }

  /** Mockito changes only classes that are loaded already. JaCoCo skips its own classes, whatever its options are. */
  private static boolean leavesAlone(Object transformer, String className) {
    Class<?> type = transformer.getClass();
    return type.getName().equals(MOCKITO_TRANSFORMER)
        || (type.getName().startsWith(CoverageAgent.PREFIX) && className.startsWith(type.getPackageName()));
  }

  /** Native code calls this before the JVM starts to show classes to the agent's transformers. */
  @CalledByNative
  static synchronized void noteTransformer(Object agent) {
    for (Object known : agents) {
      if (known == agent) {
        return;
      }
    }
    Object[] longer = Arrays.copyOf(agents, agents.length + 1);
    longer[agents.length] = agent;
    agents = longer;
  }

  /** Native code calls this before the jar is added to the boot class path. */
  @CalledByNative
  static synchronized void noteBootJar(String path) {
    Set<String> names = new HashSet<>(addedToBootPath);
    try (ZipFile jar = new ZipFile(path)) {
      for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements();) {
        String name = entries.nextElement().getName();
        if (name.endsWith(".class")) {
          names.add(name.substring(0, name.lastIndexOf('.')).replace('/', '.'));
        }
      }
    } catch (IOException unreadable) {
      return; // The JVM refuses such a jar too.
    }
    addedToBootPath = names;
    // The JVM defines those classes without a call that we could intercept.
    for (String name : names) {
      Definitions.before(null, name, null, 0, 0, null);
    }
  }

  /** Native code calls this before an agent changes loaded classes. It takes Class or ClassDefinition objects. */
  @CalledByNative
  static void noteRedefinition(Object[] changes) {
    for (Object change : changes) {
      if (change != null) {
        References.beforeRedefinition(
            change instanceof Class<?> type ? type : ((ClassDefinition) change).getDefinitionClass());
      }
    }
  }

  /** Call this before the JVM reads a class that the template did not have ready. */
  static void beforeRealDefinition() {
    if (CoverageAgent.isExpected() && agents.length > 0) {
      countMeasuredClass();
    }
  }

  private static native void countMeasuredClass();

  private static native void intercept(Class<?> instrumentation);
}
