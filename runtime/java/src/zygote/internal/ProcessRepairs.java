package zygote.internal;

import java.io.File;
import java.nio.file.FileSystem;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Consumer;
import jdk.internal.misc.VM;
import zygote.internal.Internals.Call;
import zygote.internal.Internals.Slot;

/** Repairs what the JDK caches about the process, such as its pid, working directory, user and environment. */
final class ProcessRepairs {
  private static final Internals STATIC_PROPERTY = Internals.of("jdk.internal.util.StaticProperty");
  private static final String[] VM_OPTIONS = VM.getRuntimeArguments();

  private ProcessRepairs() {}

  static Runnable processId() {
    JitExclusion.require("java.lang.ProcessHandleImpl::*");
    Internals handle = Internals.of("java.lang.ProcessHandleImpl");
    Slot current = handle.field("current");
    Slot pid = handle.field("pid");
    Slot startTime = handle.field("startTime");
    // The JDK adds the time of the machine's boot to each start time, and an image may be from before a reboot.
    Call readBootTime = handle.method("initNative");
    Call readPid = handle.method("getCurrentPid0");
    Call readStartTime = handle.method("isAlive0", long.class);
    Optional<Slot> attachPid = Internals.inModule("jdk.attach", "sun.tools.attach.HotSpotVirtualMachine")
                                   .map(attach -> attach.field("CURRENT_PID"));
    if (attachPid.isPresent()) {
      JitExclusion.require("sun.tools.attach.HotSpotVirtualMachine::*");
    }
    return () -> {
      if (handle.isInitialized()) {
        readBootTime.invoke(null);
        Object ownPid = readPid.invoke(null);
        pid.set(current.get(null), ownPid);
        startTime.set(current.get(null), readStartTime.invoke(null, ownPid));
        attachPid.ifPresent(slot -> slot.set(null, ownPid));
      }
    };
  }

  static Consumer<AppliedRequest> workingDirectory() {
    JitExclusion.require("jdk.internal.util.StaticProperty::userDir");
    JitExclusion.require("java.io.FilePermission::altPath");
    Slot staticProperty = STATIC_PROPERTY.field("USER_DIR");
    Object ioSystem = Internals.of(File.class.getName()).field(Release.FILE_SYSTEM_FIELD).get(null);
    Slot ioDirectory = Internals.of("java.io.UnixFileSystem").field("userDir");
    FileSystem nioSystem = Internals.builtInFileSystem();
    Internals nio = Internals.of("sun.nio.fs.UnixFileSystem");
    Slot nioDirectory = nio.field("defaultDirectory");
    Slot nioResolves = nio.field("needToResolveAgainstDefaultDirectory");
    Call toBytes = Internals.of("sun.nio.fs.Util").method("toBytes", String.class);
    Call getcwd = Internals.of("sun.nio.fs.UnixNativeDispatcher").method("getcwd");
    Internals permission = Internals.of("java.io.FilePermission");
    Slot here = permission.field("here");
    return request -> {
      System.setProperty("user.dir", request.directory);
      staticProperty.set(null, request.directory);
      ioDirectory.set(ioSystem, request.directory);
      // NIO must resolve relative paths itself if its default directory differs from the real one. That happens if the
      // locale's charset cannot encode the directory's name.
      byte[] spelled = (byte[]) toBytes.invoke(null, request.directory);
      nioDirectory.set(nioSystem, spelled);
      nioResolves.set(nioSystem, !Arrays.equals(spelled, (byte[]) getcwd.invoke(null)));
      if (permission.isInitialized()) {
        here.set(null, nioSystem.getPath(request.directory));
      }
    };
  }

  /** Applies sun.nio.fs.chdirAllowed as the constructor of UnixFileSystem would have. */
  static void allowChangeOfDirectory() {
    String value = System.getProperty("sun.nio.fs.chdirAllowed", "false");
    if (value.isEmpty() || Boolean.parseBoolean(value)) {
      Internals.of("sun.nio.fs.UnixFileSystem")
          .field("needToResolveAgainstDefaultDirectory")
          .set(Internals.builtInFileSystem(), true);
    }
  }

  static Consumer<AppliedRequest> properties() {
    return request -> {
      for (int i = 0; i < request.properties.length; i += 2) {
        System.setProperty(request.properties[i], request.properties[i + 1]);
      }
    };
  }

  static Consumer<AppliedRequest> account() {
    JitExclusion.require("jdk.internal.util.StaticProperty::userName");
    JitExclusion.require("jdk.internal.util.StaticProperty::userHome");
    Consumer<String> name = accountProperty("user.name", "USER_NAME");
    Consumer<String> home = accountProperty("user.home", "USER_HOME");
    return request -> {
      name.accept(request.userName);
      home.accept(request.userHome);
    };
  }

  private static Consumer<String> accountProperty(String property, String fieldName) {
    Slot field = STATIC_PROPERTY.field(fieldName);
    boolean isGiven = optionValue(property).isPresent();
    return value -> {
      if (!isGiven && !value.equals(field.get(null))) {
        System.setProperty(property, value);
        field.set(null, value);
      }
    };
  }

  private static Optional<String> optionValue(String property) {
    String prefix = "-D" + property + "=";
    return Arrays.stream(VM_OPTIONS)
        .filter(option -> option.startsWith(prefix))
        .map(option -> option.substring(prefix.length()))
        .reduce((earlier, later) -> later);
  }

  /**
   * Makes the JDK read the environment again. The program may hold a view of the old map, so that map stays, and takes
   * over the new map's internal array. Taking the array also gives it the same order of iteration as under java.
   */
  static Consumer<AppliedRequest> environment() {
    // Compiled, the initializer would take its own new map for a constant, and fill the old one.
    JitExclusion.require("java.lang.ProcessEnvironment::<clinit>");
    Internals environment = Internals.of("java.lang.ProcessEnvironment");
    Slot map = environment.field("theEnvironment");
    Slot view = environment.field("theUnmodifiableEnvironment");
    Internals hashMap = Internals.of("java.util.HashMap");
    List<Slot> contents = List.of(hashMap.field("table"), hashMap.field("size"), hashMap.field("threshold"));
    return request -> {
      if (environment.isInitialized()) {
        Object oldMap = map.get(null);
        Object oldView = view.get(null);
        Host.reinitialize(environment.type);
        for (Slot field : contents) {
          field.copy(map.get(null), oldMap);
        }
        map.set(null, oldMap);
        view.set(null, oldView);
      }
    };
  }

  /** Makes libjava read PATH again. It does so only once by itself, when ProcessImpl is initialized. */
  static Consumer<AppliedRequest> subprocessPath() {
    Internals process = Internals.of("java.lang.ProcessImpl");
    Call init = process.method("init");
    return request -> {
      if (process.isInitialized()) {
        init.invoke(null);
      }
    };
  }

  /**
   * Makes the JDK find the default time zone again. The JDK also writes the zone that it finds to user.timezone, so
   * that property is removed too. A zone or a property that the program has set itself stays.
   */
  static Consumer<AppliedRequest> timeZone(LateProperties late) {
    Slot defaultZone = Internals.of("java.util.TimeZone").field("defaultTimeZone");
    boolean isGiven = optionValue("user.timezone").filter(id -> !id.isEmpty()).isPresent();
    String found = isGiven ? null : late.zoneThatJdkFound();
    return request -> {
      if (found != null) {
        System.getProperties().remove("user.timezone", found);
        if (defaultZone.get(null) instanceof TimeZone zone && zone.getID().equals(found)) {
          defaultZone.set(null, null);
        }
      }
    };
  }

  static Consumer<AppliedRequest> hostNames() {
    Internals address = Internals.of("java.net.InetAddress");
    Slot cache = address.field("cache");
    Slot expiry = address.field("expirySet");
    Slot localHost = address.field("cachedLocalHost");
    return request -> {
      if (address.isInitialized()) {
        ((Map<?, ?>) cache.get(null)).clear();
        ((Collection<?>) expiry.get(null)).clear();
        localHost.set(null, null);
      }
    };
  }

  static Consumer<AppliedRequest> management() {
    Optional<Internals> found = Internals.inModule("java.management", "sun.management.VMManagementImpl");
    if (found.isEmpty()) {
      return request -> {};
    }
    Host.interceptUptime(found.get().type);
    Slot arguments = found.get().field("vmArgs");
    Call readStartTime = found.get().method("getStartupTime");
    Internals helper = Internals.of("sun.management.ManagementFactoryHelper");
    Slot vm = helper.field("jvm");
    Slot runtime = helper.field("runtimeMBean");
    Slot startTime = Internals.of("sun.management.RuntimeImpl").field("vmStartupTime");
    return request -> {
      if (helper.isInitialized()) {
        arguments.set(vm.get(null), null);
        if (runtime.get(null) != null) {
          startTime.set(runtime.get(null), readStartTime.invoke(vm.get(null)));
        }
      }
    };
  }
}
