package zygote.internal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * If a method overrides one from another class loader, the JVM records as it links the class that both loaders must
 * agree on the classes in the descriptor. A {@link DonorLoader} cannot pass such constraints on, so it leaves those
 * classes to be linked in the app. Loaders always agree on the packages "java.*".
 */
final class Overrides {
  private static final Pattern CLASS_IN_DESCRIPTOR = Pattern.compile("L([^;]+);");

  private final Map<Class<?>, List<String>> methodsByClass = new HashMap<>();

  /** The result is also true if a supertype needs them, since the JVM links that first. */
  boolean needLoaderConstraints(Class<?> type) {
    Map<String, Set<ClassLoader>> loadersByMethod = new HashMap<>();
    for (Class<?> each : withSupertypes(type)) {
      for (String method : methodsByClass.computeIfAbsent(each, Overrides::methodsThatNameOtherClasses)) {
        loadersByMethod.computeIfAbsent(method, key -> new HashSet<>()).add(each.getClassLoader());
      }
    }
    return loadersByMethod.values().stream().anyMatch(
        loaders -> loaders.size() > 1 && loaders.stream().anyMatch(DonorLoader.class ::isInstance));
  }

  /** The same for a new class of this loader, which implements the interfaces. */
  boolean needLoaderConstraints(Set<Class<?>> interfaces, ClassLoader loader) {
    return interfaces.stream().anyMatch(each
        -> each.getClassLoader() != loader
            && !methodsByClass.computeIfAbsent(each, Overrides::methodsThatNameOtherClasses).isEmpty());
  }

  static Set<Class<?>> withSupertypes(Class<?> type) {
    return withSupertypes(type, new HashSet<>());
  }

  private static Set<Class<?>> withSupertypes(Class<?> type, Set<Class<?>> found) {
    if (type != null && found.add(type)) {
      withSupertypes(type.getSuperclass(), found);
      Stream.of(type.getInterfaces()).forEach(each -> withSupertypes(each, found));
    }
    return found;
  }

  private static List<String> methodsThatNameOtherClasses(Class<?> type) {
    return Stream.of(AheadOfTime.methodsOf(type))
        .filter(method -> !method.startsWith("<") && namesOtherClass(method))
        .toList();
  }

  private static boolean namesOtherClass(String method) {
    return CLASS_IN_DESCRIPTOR.matcher(method.substring(method.indexOf('(')))
        .results()
        .anyMatch(match -> !match.group(1).startsWith("java."));
  }
}
