#include "base/jdk/vm_options.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace zygote {
namespace {

// `patterns` is a list of patterns separated by spaces, as in the tables below.
bool matches_any(std::string_view patterns, std::string_view text) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (matches_pattern(pattern, text)) return true;
    patterns.remove_prefix(std::min(patterns.size(), pattern.size() + 1));
  }
  return false;
}

struct UnforkableOption {
  std::string_view options;
  std::string_view reason;
  std::string_view remedy;
};

constexpr UnforkableOption kUnforkableOptions[] = {
    {"-agentlib:jdwp* -Xrunjdwp*", "the debugger's agent has threads and a socket that belong to one process",
     "debug with plain java, since this agent cannot be loaded into a running app"},
    {"-agentlib:* -agentpath:* -javaagent:* -Xrun*", "an agent's threads, files and sockets belong to one process",
     "use plain java or, if the agent supports attaching, load it into a running app with jcmd JVMTI.agent_load"},
    {"-XX:StartFlightRecording* -XX:FlightRecorderOptions* -XX:+FlightRecorder",
     "all children would write one recording", "start one in a running app with jcmd JFR.start"},
    {"-Dcom.sun.management* -XX:+ManagementServer", "all children would share the JMX agent's socket",
     "start it in a running app with jcmd ManagementAgent.start"},
    {"-XX:+UseZGC", "its heap is shared memory, so children would overwrite each other's objects",
     "choose -XX:+UseSerialGC, -XX:+UseParallelGC or -XX:+UseG1GC"},
    {"-XX:AllocateHeapAt=* -XX:+UseSHM", "the heap would be shared memory, which fork does not copy", "leave it out"},
    {"-XX:+UseLargePages -XX:+UseHugeTLBFS", "a child is killed if no huge page is free when it first writes to one",
     "choose -XX:+UseTransparentHugePages"},
    {"-Xlog* -verbose* -XX:+Print* -XX:+LogVMOutput -XX:+LogCompilation -XX:LogFile=* -XX:+CITime",
     "it reports on the template's boot, and children would share its output",
     "turn logging on in a running app with jcmd VM.log, or use plain java"},
    {"-XX:+PerfDataSaveToFile -XX:PerfDataSaveFile=* -XX:-PerfDisableSharedMem",
     "all children would share one file of counters", "read them with jcmd PerfCounter.print"},
    {"-Xrs -XX:+ReduceSignalUsage -XX:+StartAttachListener", "it opens the attach socket, which children would share",
     "leave it out: jcmd attaches to a child without it"},
    {"-Xshare:dump -XX:SharedArchiveFile=* -XX:ArchiveClassesAtExit=* -XX:+AutoCreateSharedArchive "
     "-XX:+RecordDynamicDumpInfo -XX:DumpLoadedClassList=* -XX:SharedClassListFile=* -XX:AOT*",
     "a class archive is tied to one process's whole class path", "leave it out: the template has the classes loaded"},
    {"-Djava.system.class.loader*", "the loader's own code would run in the template",
     "create the loader in main, or use plain java"},
    {"-Djava.security.manager*", "its policy would be fixed for the template's folder and class path",
     "confine the app with a seccomp profile, or use plain java"},
    {"-Duser.dir=* -Dsun.nio.fs.chdirAllowed*", "each child has its caller's working directory",
     "change to the folder before you start the app"},
    {"-XX:Flags=* -XX:VMOptionsFile=*", "the options in the file cannot be checked", "give them one by one"},
    {"-XX:+PauseAtStartup -XX:+PauseAtExit", "it waits for a person", "use plain java"},
};

// These options match a pattern above, but they are safe because they leave the feature off.
constexpr std::string_view kExemptOptions =
    "-Xlog:disable -Djava.security.manager=allow -Djava.security.manager=disallow";

// Options that name files are not listed, because the template has another working directory and would not notice when
// the files change. The module path is the exception: zjava makes it absolute, and the template watches it.
constexpr std::string_view kHarmlessOptions =
    "-Xms* -Xmx* -Xmn* -Xss* -Xint -Xmixed -Xbatch -Xshare:auto -Xshare:on -Xshare:off -Xverify:all "
    "-Xverify:remote -Xnoclassgc -Xlog:disable -ea -ea:* -da -da:* -esa -dsa -enableassertions -enableassertions:* "
    "-disableassertions -disableassertions:* -enablesystemassertions -disablesystemassertions --enable-preview "
    "--module-path=* --add-modules=* --limit-modules=* --add-reads=* --add-exports=* --add-opens=* "
    "--enable-native-access=* "
    "--illegal-native-access=* --sun-misc-unsafe-memory-access=* --finalization=*";

// These properties would make the JDK read a file or print something while the template boots, or they would override a
// value that the launcher sets.
constexpr std::string_view kUnsafeProperties =
    "java.home java.class.path sun.boot.* sun.java.* jdk.module.* java.security.properties "
    "java.security.debug java.lang.invoke.* jdk.invoke.* jdk.internal.lambda.* jdk.debug jdk.jar.debug "
    "sun.misc.URLClassPath.debug sun.jnu.encoding java.nio.file.spi.*";

constexpr std::string_view kHarmlessFlags =
    // Collectors and their tuning
    "UseSerialGC UseParallelGC UseG1GC ParallelGCThreads ConcGCThreads MaxGCPauseMillis GCTimeRatio GCTimeLimit "
    "GCHeapFreeLimit UseGCOverheadLimit DisableExplicitGC ExplicitGCInvokesConcurrent ParallelRefProcEnabled "
    "UseAdaptiveSizePolicy AdaptiveSizePolicyWeight InitiatingHeapOccupancyPercent G1HeapRegionSize G1ReservePercent "
    "G1NewSizePercent G1MaxNewSizePercent MaxTenuringThreshold SoftRefLRUPolicyMSPerMB UseStringDeduplication UseTLAB "
    // Sizes
    "InitialHeapSize MinHeapSize MaxHeapSize SoftMaxHeapSize NewSize MaxNewSize NewRatio SurvivorRatio MaxRAM "
    "InitialRAMPercentage MinRAMPercentage MaxRAMPercentage MinHeapFreeRatio MaxHeapFreeRatio MetaspaceSize "
    "MaxMetaspaceSize CompressedClassSpaceSize MaxDirectMemorySize InitialCodeCacheSize ReservedCodeCacheSize "
    "ThreadStackSize VMThreadStackSize CompilerThreadStackSize StringTableSize ActiveProcessorCount "
    "UseContainerSupport UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders CompactStrings "
    "UseTransparentHugePages AutoBoxCacheMax "
    // Compilers
    "TieredCompilation TieredStopAtLevel CICompilerCount CompileThreshold MaxInlineLevel MaxInlineSize FreqInlineSize "
    "InlineSmallCode DoEscapeAnalysis OptimizeStringConcat UseCodeCacheFlushing BackgroundCompilation "
    // What happens on an error
    "OmitStackTraceInFastThrow ShowCodeDetailsInExceptionMessages MaxJavaStackTraceDepth ExitOnOutOfMemoryError "
    "CrashOnOutOfMemoryError HeapDumpOnOutOfMemoryError HeapDumpPath ErrorFile CreateCoredumpOnCrash "
    // Others
    "UnlockDiagnosticVMOptions UnlockExperimentalVMOptions IgnoreUnrecognizedVMOptions UsePerfData "
    "PreserveFramePointer PerfDisableSharedMem DisableAttachMechanism EnableDynamicAgentLoading";

constexpr std::string_view kJdkProperties =
    "java.* javax.* jdk.* sun.* com.sun.* com.oracle.* user.* os.* file.* path.separator line.separator native.* "
    "stdin.* stdout.* stderr.* http.* https.* ftp.* socks* proxy* networkaddress.* impl.prefix content.types.* "
    "env.class.path application.home awt.* swing.* jaxp.* org.xml.* org.w3c.* org.jcp.* org.openjdk.* jvmci.* graal.* "
    "security.* securerandom.* keystore.* policy.* ssl.* jsse.* auth.* jline.* jmx.* javafx.* debug";

// "-XX:+UseG1GC" gives "UseG1GC", and "-XX:NewRatio=2" gives "NewRatio".
std::string_view flag_name(std::string_view option) {
  option.remove_prefix(std::string_view("-XX:").size());
  if (option.starts_with('+') || option.starts_with('-')) option.remove_prefix(1);
  return option.substr(0, option.find('='));
}

}  // namespace

std::optional<std::string> why_not_forkable(std::span<const std::string> vm_options) {
  for (const std::string& option : vm_options) {
    if (matches_any(kExemptOptions, option)) continue;
    for (const UnforkableOption& unforkable : kUnforkableOptions) {
      if (matches_any(unforkable.options, option)) {
        return concat("cannot fork a VM with ", printable(option), ": ", unforkable.reason, "; ", unforkable.remedy);
      }
    }
  }
  return std::nullopt;
}

bool is_harmless_vm_option(std::string_view option) {
  if (why_not_forkable(std::array{std::string(option)})) return false;
  if (option.starts_with("-D")) {
    const std::string_view name = option.substr(2, option.find('=') - 2);
    return !name.empty() && !matches_any(kUnsafeProperties, name);
  }
  return option.starts_with("-XX:") ? matches_any(kHarmlessFlags, flag_name(option))
                                    : matches_any(kHarmlessOptions, option);
}

bool is_jdk_property(std::string_view name) { return matches_any(kJdkProperties, name); }

}  // namespace zygote
