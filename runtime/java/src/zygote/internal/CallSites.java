package zygote.internal;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.vm.annotation.Hidden;
import zygote.jni.CalledByNative;

/**
 * Takes the place of the JDK's bootstrap methods, which the JVM calls when it first reaches a lambda or a string
 * concatenation. Ours hand out what {@link CallSiteLinking} has made in the template, and record the rest for the
 * profile. The JVM has loaded the classes that a call site names by then, just as it does under java.
 *
 * <p>This code and all that it calls can use no lambda.
 */
final class CallSites {
  static final String LAMBDA = "lambda";
  static final String CONCATENATION = "concat";

  /** These stand for the operands and the constant text in the recorded shape of a concatenation. */
  static final char OPERAND = '_';
  static final char TEXT = 'x';

  /** This stands for an operand in a recipe of {@link StringConcatFactory}. */
  static final char OPERAND_IN_RECIPE = '\1';

  private static final int MOST_RECORDED = 20_000;
  /** A method reference to one of the JDK's methods gets our handle too, but must call the JDK's. */
  private static final Map<MethodHandle, MethodHandle> ORIGINALS = new HashMap<>();

  private static volatile Set<String> recorded;

  private CallSites() {}

  /** The JDK looks up each constant that names a method in a cache, so we put our methods in that. */
  static void install() {
    Internals.Slot cache = Internals.of(Lookup.class.getName()).field("LOOKASIDE_TABLE");
    @SuppressWarnings("unchecked") Map<Object, MethodHandle> handles = (Map<Object, MethodHandle>) cache.get(null);
    replace(handles, LambdaMetafactory.class, "metafactory", MethodType.class, MethodHandle.class, MethodType.class);
    replace(handles, StringConcatFactory.class, "makeConcatWithConstants", String.class, Object[].class);
  }

  private static void replace(Map<Object, MethodHandle> handles, Class<?> owner, String name, Class<?>... arguments) {
    MethodType type = MethodType.methodType(CallSite.class, Lookup.class, String.class, MethodType.class)
                          .appendParameterTypes(arguments);
    try {
      Lookup lookup = MethodHandles.lookup();
      MethodHandle original = lookup.findStatic(owner, name, type);
      MethodHandle ours = lookup.findStatic(CallSites.class, name, type);
      handles.put(ReadyLambdas.memberOf(original.asFixedArity()), ours);
      ORIGINALS.put(ours, original);
    } catch (ReflectiveOperationException e) {
      throw new Internals.MissingMemberException("method " + name);
    }
  }

  @Hidden
  private static CallSite metafactory(Lookup caller, String name, MethodType factoryType, MethodType interfaceType,
      MethodHandle method, MethodType dynamicType) throws LambdaConversionException {
    MethodHandle implementation = ORIGINALS.getOrDefault(method, method);
    boolean isOrdinary = caller != null && caller.hasFullPrivilegeAccess() && !Template.hasSecurityManager();
    ReadyLambdas.Lambda lambda = new ReadyLambdas.Lambda(name, factoryType, interfaceType, implementation, dynamicType);
    CallSite site = isOrdinary ? ReadyLambdas.take(caller.lookupClass(), lambda) : null;
    if (site != null) {
      return site;
    }
    site = LambdaMetafactory.metafactory(caller, name, factoryType, interfaceType, implementation, dynamicType);
    if (isOrdinary && isRecording()) {
      record(caller, LAMBDA, RecordedLambda.of(caller, lambda).toWords());
    }
    return site;
  }

  @Hidden
  private static CallSite makeConcatWithConstants(
      Lookup caller, String name, MethodType type, String recipe, Object... constants) throws StringConcatException {
    CallSite site = StringConcatFactory.makeConcatWithConstants(caller, name, type, recipe, constants);
    if (isRecording()) {
      record(caller, CONCATENATION, type.erase().descriptorString() + " " + shapeOf(recipe));
    }
    return site;
  }

  /** The JDK generates the same code whatever the text is, so the profile need not hold that. */
  private static String shapeOf(String recipe) {
    StringBuilder shape = new StringBuilder();
    for (int i = 0; i < recipe.length(); i++) {
      if (recipe.charAt(i) == OPERAND_IN_RECIPE) {
        shape.append(OPERAND);
      } else if (i == 0 || recipe.charAt(i - 1) == OPERAND_IN_RECIPE) {
        shape.append(TEXT);
      }
    }
    return shape.toString();
  }

  private static boolean isRecording() {
    return recorded != null && recorded.size() < MOST_RECORDED;
  }

  private static void record(Lookup caller, String kind, String words) {
    recorded.add(caller.lookupClass().getName() + " " + kind + " " + words);
  }

  @CalledByNative
  static void startRecording() {
    recorded = ConcurrentHashMap.newKeySet();
  }

  /** Returns a line for each call site: the name of its class, a space, and what the profile should say. */
  @CalledByNative
  static String[] recordedSites() {
    return recorded.toArray(new String[0]);
  }
}
