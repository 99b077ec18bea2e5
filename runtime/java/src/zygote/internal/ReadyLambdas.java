package zygote.internal;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Unsafe;
import zygote.internal.Internals.Slot;

/**
 * The classes that the template has generated for the lambdas of one class loader. An app gets each at most once, and
 * only for a call site that names the very classes that the template used. The native half is in
 * runtime/template/call_sites.cpp.
 *
 * <p>This code and all that it calls in an app can use no lambda.
 */
final class ReadyLambdas {
  /** Those of the JDK and the class path. Any others belong to a {@link DonorLoader}, and are collected with it. */
  static final ReadyLambdas BUILT_IN = new ReadyLambdas();

  static final Internals FACTORY = Internals.of("java.lang.invoke.InnerClassLambdaMetafactory");

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Internals DIRECT_HANDLE = Internals.of("java.lang.invoke.DirectMethodHandle");
  private static final Slot MEMBER = DIRECT_HANDLE.field("member");
  private static final Slot NAME_OF_CLASS = Internals.of("java.lang.Class").field("name");
  private static final Slot COUNTER = Release.NUMBERS_LAMBDAS ? FACTORY.field("counter") : null;
  private static final Slot IS_LAZY = FACTORY.field("disableEagerInitialization");
  private static final Slot DUMPER = FACTORY.field(Release.LAMBDA_DUMPER_FIELD);
  private static Object usualDumper;

  /** The arguments of {@link java.lang.invoke.LambdaMetafactory#metafactory}. */
  record Lambda(String name, MethodType factoryType, MethodType interfaceType, MethodHandle implementation,
      MethodType dynamicType) {
    /** The JDK keeps one object for each method type. {@code other} may have any kind of handle, and nulls. */
    boolean isSameAs(Lambda other) {
      return factoryType == other.factoryType && interfaceType == other.interfaceType
          && dynamicType == other.dynamicType && name.equals(other.name) && isDirect(other.implementation)
          && implementation.getClass() == other.implementation.getClass()
          && implementation.type() == other.implementation.type()
          && memberOf(implementation).equals(memberOf(other.implementation));
    }
  }

  /** The class is linked but not initialized. {@code constructor} is null if the lambda captures nothing. */
  static final class Ready {
    private final Lambda lambda;
    private final Class<?> type;
    private final MethodHandle constructor;

    Ready(Lambda lambda, Class<?> type, MethodHandle constructor) {
      this.lambda = lambda;
      this.type = type;
      this.constructor = constructor;
    }
  }

  private final Map<Class<?>, List<Ready>> byCaller = new HashMap<>();

  static boolean isDirect(MethodHandle handle) {
    return DIRECT_HANDLE.type.isInstance(handle);
  }

  /** Returns the JDK's description of the method that a direct handle calls. */
  static Object memberOf(MethodHandle direct) {
    return MEMBER.get(direct);
  }

  void add(Class<?> caller, Ready ready) {
    usualDumper = DUMPER.get(null);
    byCaller.putIfAbsent(caller, new ArrayList<>());
    byCaller.get(caller).add(ready);
  }

  /** Returns the classes that no app has taken yet. */
  Set<Class<?>> waitingClasses() {
    Set<Class<?>> types = new HashSet<>();
    for (List<Ready> waiting : byCaller.values()) {
      synchronized (waiting) {
        for (Ready ready : waiting) {
          types.add(ready.type);
        }
      }
    }
    return types;
  }

  /** Returns null unless the template has this lambda ready. */
  static CallSite take(Class<?> caller, Lambda lambda) {
    List<Ready> waiting = BUILT_IN.byCaller.get(caller);
    DonorLoader donor = waiting == null ? CustomLoaders.donorOf(caller.getClassLoader()) : null;
    if (donor != null) {
      waiting = donor.lambdas.byCaller.get(caller);
    }
    Ready ready = waiting == null || hasDebuggingOptions() ? null : find(waiting, lambda);
    if (ready == null) {
      return null;
    }
    Class<?> host = caller.getNestHost(); // This may load a class, so it must not hold our lock.
    synchronized (waiting) {
      // If the stack overflows meanwhile, the JVM asks again later.
      CallSite site = find(waiting, lambda) == ready ? handOver(caller, host, ready) : null;
      waiting.remove(ready);
      return site;
    }
  }

  /** The JDK reads its options for lambdas again if the program sets one. See {@link LateProperties}. */
  private static boolean hasDebuggingOptions() {
    return (Boolean) IS_LAZY.get(null) || DUMPER.get(null) != usualDumper;
  }

  private static Ready find(List<Ready> waiting, Lambda lambda) {
    synchronized (waiting) {
      for (Ready ready : waiting) {
        if (ready.lambda.isSameAs(lambda)) {
          return ready;
        }
      }
    }
    return null;
  }

  /** Does those steps of the JDK's that the template had to leave out, since a program could notice them. */
  private static CallSite handOver(Class<?> caller, Class<?> host, Ready ready) {
    if (COUNTER != null) {
      int number = ((AtomicInteger) COUNTER.get(null)).incrementAndGet();
      String name = ready.type.getName();
      String address = name.substring(name.indexOf('/'));
      NAME_OF_CLASS.set(ready.type, (caller.getName() + "$$Lambda$" + number + address).intern());
    }
    LoaderData.placeBeside(ready.type, caller);
    joinNest(ready.type, host);
    UNSAFE.ensureClassInitialized(ready.type);
    if (ready.constructor != null) {
      return new ConstantCallSite(ready.constructor);
    }
    try {
      Class<?> implemented = ready.lambda.factoryType.returnType();
      return new ConstantCallSite(MethodHandles.constant(implemented, UNSAFE.allocateInstance(ready.type)));
    } catch (InstantiationException e) {
      throw new IllegalStateException(e);
    }
  }

  static native void joinNest(Class<?> member, Class<?> host);
}
