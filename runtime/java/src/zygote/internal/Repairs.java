package zygote.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The table of repairs. Each one corrects, in a child, something that the JDK remembers about the template's process.
 *
 * <p>Each repair looks up the fields and methods that it needs while the template boots. If one has moved in this JDK,
 * the boot fails, so a repair is never skipped silently. A repair does nothing in a child that has not yet initialized
 * the JDK's class in question.
 */
final class Repairs {
  private final Map<String, Consumer<Void>> afterFork = new LinkedHashMap<>();
  private final Map<String, Consumer<AppliedRequest>> forRequest = new LinkedHashMap<>();
  private final LateProperties lateProperties;

  Repairs(SystemClassPath classPath, LateProperties lateProperties) {
    this.lateProperties = lateProperties;
    survey();
    afterFork("Math.random and Collections.shuffle", RandomRepairs::sharedRandoms);
    afterFork("seeds of new generators", RandomRepairs::generatorSeeds);
    afterFork("NativePRNG", RandomRepairs::nativePrng);
    afterFork("process id", ProcessRepairs::processId);
    afterFork("times of collections", GcTimes::repair);

    // The working directory comes before the class path, whose entries may be relative.
    forRequest("working directory", ProcessRepairs::workingDirectory);
    forRequest("class path", () -> request -> classPath.append(request.classPath));
    forRequest("system properties", ProcessRepairs::properties);
    forRequest("user name and home", ProcessRepairs::account);
    forRequest("environment", ProcessRepairs::environment);
    forRequest("search path of subprocesses", ProcessRepairs::subprocessPath);
    forRequest("host name cache", ProcessRepairs::hostNames);
    forRequest("start time and VM arguments", ProcessRepairs::management);
    forRequest("command and start of the process", ProcessInfo::repair);
    forRequest("standard streams", StreamRepairs::standardStreams);
    // The encoding comes before the console, which reads it.
    forRequest("terminal encoding", StreamRepairs::terminalEncoding);
    forRequest("console", StreamRepairs::console);
    forRequest("properties of the VM", VmProperties::repair); // This comes after every repair that sets a property.
    forRequest("settings of reflection", CacheRepairs::reflection);
  }

  /**
   * Prepares the repairs that depend on what the program's code has done so far. A checkpoint calls this again, once
   * the app's threads are suspended.
   */
  void survey() {
    afterFork("ThreadLocalRandom", RandomRepairs::threadLocalRandom);
    afterFork("DRBG and SHA1PRNG", RandomRepairs::secureRandoms);
    forRequest("time zone", () -> ProcessRepairs.timeZone(lateProperties));
    forRequest("network stack", CacheRepairs::networkStack);
  }

  void runAfterFork() {
    run(afterFork, null);
  }

  void runFor(AppliedRequest request) {
    run(forRequest, request);
  }

  private void afterFork(String name, Supplier<Runnable> resolver) {
    Runnable action = resolve(name, resolver);
    afterFork.put(name, nothing -> action.run());
  }

  private void forRequest(String name, Supplier<Consumer<AppliedRequest>> resolver) {
    forRequest.put(name, resolve(name, resolver));
  }

  private static <T> T resolve(String name, Supplier<T> resolver) {
    try {
      return resolver.get();
    } catch (Internals.MissingMemberException e) {
      throw new NotForkableException(
          "this JDK cannot be forked: the repair of \"" + name + "\" needs the " + e.getMessage());
    }
  }

  private static <T> void run(Map<String, Consumer<T>> steps, T argument) {
    for (Map.Entry<String, Consumer<T>> step : steps.entrySet()) {
      try {
        step.getValue().accept(argument);
      } catch (RuntimeException e) {
        throw new NotForkableException("repair " + step.getKey() + ": " + e);
      }
    }
  }
}
