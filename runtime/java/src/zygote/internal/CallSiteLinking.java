package zygote.internal;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import zygote.internal.Internals.Call;
import zygote.internal.ReadyLambdas.Lambda;
import zygote.internal.ReadyLambdas.Ready;

/**
 * The template's work for the call sites that {@link CallSites} has recorded. It has the JDK generate their code, but
 * runs no initializer and resolves no constant of the program's classes, which are about to be hidden. The native half
 * is in runtime/template/call_sites.cpp.
 */
final class CallSiteLinking {
  // The JDK caches the code for each shape of call site only as long as something uses it.
  private static final Map<String, CallSite> CONCATENATIONS = new HashMap<>();
  private static final Set<Object> LINKERS = new HashSet<>();

  private final Internals lookups = Internals.of(Lookup.class.getName());
  private final Internals members = Internals.of("java.lang.invoke.MemberName");
  private final Lookup trusted = (Lookup) lookups.field("IMPL_LOOKUP").get(null);
  private final Call resolve = lookups.method("resolveOrFail", byte.class, Class.class, String.class, MethodType.class);
  private final Call handleOf = lookups.method("getDirectMethodForConstant", byte.class, Class.class, members.type);
  private final Call isCallerSensitive = members.method("isCallerSensitive");
  private final Call newFactory = ReadyLambdas.FACTORY.constructor(Lookup.class, MethodType.class, String.class,
      MethodType.class, MethodHandle.class, MethodType.class, boolean.class, Class[].class, MethodType[].class);
  private final Call validate =
      Internals.of("java.lang.invoke.AbstractValidatingLambdaMetafactory").method("validateMetafactoryArgs");
  private final Call generate = ReadyLambdas.FACTORY.method("generateInnerClass");
  private final Call linkerOf =
      Internals.of("java.lang.invoke.Invokers").method("linkToTargetMethod", MethodType.class);
  private final Overrides overrides = new Overrides();

  private final ClassLoader finder;
  private final Set<Class<?>> linked;
  private final ReadyLambdas result;

  private CallSiteLinking(ClassLoader finder, Set<Class<?>> linked, ReadyLambdas result) {
    this.finder = finder;
    this.linked = linked;
    this.result = result;
    Runnable sample = () -> {};
    surveyNests(sample.getClass(), CallSiteLinking.class);
    LoaderData.survey();
    interceptDefinitions(ClassLoader.class);
  }

  /**
   * Takes lines as {@link CallSites#recordedSites} returns them. {@code finder} turns the names in them into classes.
   */
  static void link(List<String> sites, ClassLoader finder, Set<Class<?>> linked, ReadyLambdas result) {
    if (!sites.isEmpty()) {
      sites.forEach(new CallSiteLinking(finder, linked, result)::linkSite);
    }
  }

  private void linkSite(String site) {
    String[] words = site.split(" ");
    try {
      if (words[1].equals(CallSites.LAMBDA) && words.length == 10) {
        linkLambda(Class.forName(words[0], false, finder),
            RecordedLambda.parse(Arrays.copyOfRange(words, 2, words.length), finder));
      } else if (words[1].equals(CallSites.CONCATENATION) && words.length == 4) {
        linkConcatenation(words[2], words[3]);
      }
    } catch (ReflectiveOperationException | StringConcatException | RuntimeException | LinkageError | InternalError e) {
      // The program has changed since the site was recorded. An app that reaches it links it as under java.
    }
  }

  private void linkConcatenation(String descriptor, String shape) throws StringConcatException {
    if (!CONCATENATIONS.containsKey(descriptor + shape)) {
      MethodType type =
          MethodType.fromMethodDescriptorString(descriptor, finder).erase().changeReturnType(String.class);
      String recipe = shape.replace(CallSites.OPERAND, CallSites.OPERAND_IN_RECIPE);
      CONCATENATIONS.put(descriptor + shape,
          StringConcatFactory.makeConcatWithConstants(MethodHandles.lookup(), "concat", type, recipe));
      keepLinker(type);
    }
  }

  private void linkLambda(Class<?> caller, RecordedLambda recorded) throws ReflectiveOperationException {
    MethodType factoryType = recorded.factoryType();
    if (!isLinked(caller) || !isLinked(recorded.owner()) || !mayImplement(factoryType.returnType(), caller)) {
      return;
    }
    Lookup lookup = trusted.in(caller);
    MethodHandle implementation = findMethod(lookup, recorded);
    if (implementation == null) {
      return;
    }
    Lambda lambda =
        new Lambda(recorded.name(), factoryType, recorded.interfaceType(), implementation, recorded.dynamicType());
    Class<?> type = generateClass(lookup, lambda);
    MethodHandle constructor = factoryType.parameterCount() == 0
        ? null
        : trusted.findConstructor(type, factoryType.changeReturnType(void.class)).asType(factoryType);
    result.add(caller, new Ready(lambda, type, constructor));
    keepLinker(factoryType);
  }

  /** The JVM links a class before it uses a method of it, and may load more of the program's classes for that. */
  private boolean isLinked(Class<?> type) {
    return (type.getClassLoader() == null && !type.isArray()) || linked.contains(type);
  }

  /** An initializer of an interface would run with other frames on the stack than under java. */
  private boolean mayImplement(Class<?> implemented, Class<?> caller) {
    Set<Class<?>> interfaces = Overrides.withSupertypes(implemented);
    return isLinked(implemented) && interfaces.stream().noneMatch(CallSiteLinking::awaitsInitializer)
        && !overrides.needLoaderConstraints(interfaces, caller.getClassLoader());
  }

  private static boolean awaitsInitializer(Class<?> type) {
    return !Internals.isInitialized(type) && List.of(AheadOfTime.methodsOf(type)).contains("<clinit>()V");
  }

  /**
   * A trusted look-up leaves no loader constraints behind. The result is null if checking the access would load the
   * host of a nest, or if the lambda's class would have to hold the handle.
   */
  private MethodHandle findMethod(Lookup lookup, RecordedLambda recorded) {
    byte kind = recorded.kind();
    Member method = (Member) resolve.invoke(trusted, kind, recorded.owner(), recorded.method(), recorded.methodType());
    boolean isOwn = method.getDeclaringClass() == lookup.lookupClass();
    boolean isPrivate = Modifier.isPrivate(method.getModifiers());
    if ((!isOwn && (isPrivate || Modifier.isProtected(method.getModifiers())))
        || (kind == MethodHandleInfo.REF_invokeSpecial && !isPrivate) || (Boolean) isCallerSensitive.invoke(method)) {
      return null;
    }
    MethodHandle handle = (MethodHandle) handleOf.invoke(lookup, kind, recorded.owner(), method);
    return ReadyLambdas.isDirect(handle) ? handle : null;
  }

  private Class<?> generateClass(Lookup lookup, Lambda lambda) {
    Object factory = newFactory.invoke(null, lookup, lambda.factoryType(), lambda.name(), lambda.interfaceType(),
        lambda.implementation(), lambda.dynamicType(), false, new Class<?>[ 0 ], new MethodType[0]);
    validate.invoke(factory);
    startDefiningApart(lookup.lookupClass());
    try {
      return (Class<?>) generate.invoke(factory);
    } finally {
      stopDefiningApart();
    }
  }

  /** The JVM calls a site's target through a piece of code that depends on the site's primitive types. */
  private void keepLinker(MethodType type) {
    LINKERS.add(linkerOf.invoke(null, type));
  }

  /** Fails the boot unless the JVM keeps the member's host where we expect. */
  private static native void surveyNests(Class<?> member, Class<?> host);

  /** Replaces ClassLoader.defineClass0() until {@link Definitions#install} does, so no app runs the replacement. */
  private static native void interceptDefinitions(Class<?> classLoader);

  /**
   * Until {@link #stopDefiningApart}, a class that is defined for the caller's nest stays outside it, uninitialized.
   */
  private static native void startDefiningApart(Class<?> caller);

  private static native void stopDefiningApart();
}
