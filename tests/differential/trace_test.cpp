// Traces all that a template reads while it boots. Each item must be watched by the daemon, reset in the child or part
// of the key, so a JDK or C library that reads something new fails here until it has one of those treatments.

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "tests/support/javac.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr auto kUnwatchedFiles = std::to_array<std::string_view>({
    // Reset: each child looks up its account and its time zone, and asks the network library to look again.
    "/etc/passwd",
    "/etc/nsswitch.conf",
    "/var/run/nscd/socket",
    "/etc/localtime",
    "/proc/net/if_inetN",
    // Key: the limits and processors from which the VM sizes itself.
    "/sys/fs/cgroup*",
    "/proc/cgroups",
    "/proc/meminfo",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu*",
    // Key: zjava runs java where the working directory has one of these.
    ".hotspotrc",
    ".hotspot_compiler",
    // The template's own process, of which the audit and the repairs take care.
    "/proc/self*",
    "/proc/N*",
    "/tmp/.java_pidN",
    "/dev/null*",
    "/dev",
    "/",
    // Constants of the running kernel, and its tuning, which only moves pages about.
    "/proc/stat",
    "/proc/sys/vm/*",
    "/sys/kernel/mm/*",
});

// CacheRepairs.java drops the JDK's list of the first, and javac lists the others anew for each compilation.
constexpr auto kResetProviders = std::to_array<std::string_view>(
    {"java.nio.file.spi.FileSystemProvider", "com.sun.source.util.Plugin", "javax.annotation.processing.Processor"});

std::string with_numbers_as_n(std::string_view path) {
  std::string text;
  for (const char letter : path) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !text.ends_with('N')) text += is_digit ? 'N' : letter;
  }
  return text;
}

bool is_within(const std::string& path, const std::string& folder) { return (path + "/").starts_with(folder + "/"); }

struct Trace {
  std::set<std::string> read_by_template;
  std::set<std::string> watched;

  // A folder's stamp covers the names in it, and a missing folder's covers all that would be under it.
  [[nodiscard]] bool is_watched(const std::string& path) const {
    return std::ranges::any_of(watched, [&](const std::string& stamp) {
      const bool leads_to_stamp = is_within(stamp, path);
      const bool is_under_missing = is_within(path, stamp) && !std::filesystem::exists(stamp);
      return leads_to_stamp || is_under_missing || stamp == first_folder_that_exists(path) ||
             stamp == canonical_path(path);
    });
  }

  static std::string first_folder_that_exists(std::string_view path) {
    do {
      path = parent_folder(path);
    } while (!std::filesystem::exists(path));
    return std::string(path);
  }
};

// The daemon's first look at a watched file after the template has started begins its check before the first fork.
Trace parse_trace(const std::string& text, const std::string& runtime_image) {
  Trace trace;
  const std::vector<std::string> lines = split(text, '\n');
  const std::string daemon = lines.front().substr(0, lines.front().find(' ') + 1);
  bool has_started = false;
  bool has_booted = false;
  for (const std::string& line : lines) {
    const std::vector<std::string> quoted = split(line, '"');
    if (quoted.size() < 3 || quoted[1].empty()) continue;
    std::string path = quoted[1];
    const bool is_relative_to_descriptor =
        !path.starts_with('/') && line.find("at(") != std::string::npos && line.find("AT_FDCWD") == std::string::npos;
    if (is_relative_to_descriptor || line.find(" resumed>") != std::string::npos) continue;
    path = std::filesystem::path(path).lexically_normal();
    if (path.size() > 1 && path.ends_with('/')) path.pop_back();
    has_started |= path.ends_with("/zygote-template") && line.find("execve") != std::string::npos;
    if (line.starts_with(daemon)) {
      has_booted |= has_started && path == runtime_image;
      if (has_started) trace.watched.insert(path);
    } else if (has_started && !has_booted) {
      trace.read_by_template.insert(path);
    }
  }
  return trace;
}

}  // namespace

TEST_CASE("every file, provider list and property that a template reads has a treatment") {
  if (!can_trace()) return skip("needs strace, and the right to trace");
  const Jdk jdk = EACH_JDK();
  const bool warms_javac = GENERATE(false, true);
  const TempDir folder;
  const TempDir scratch;
  const std::string jar =
      pack(compile(folder, "classes", {{"Main.java", printing_class("Main", "1")}}), folder / "a.jar");
  // With a folder on the class path, every search of it shows in the trace.
  const std::string probe = folder.make_folder("probe");
  Arguments arguments{"--spares", "0", "-cp", concat(probe, ':', jar), "--profile", folder.write("profile", "Main\n")};
  if (warms_javac) arguments.emplace_back("--javac");
  Daemon daemon(jdk, arguments,
                {.argv = {"strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=%file,connect", "-o", folder / "trace"},
                 .env = {{"LANG", "C.UTF-8"}, {"TMPDIR", scratch.path()}}});
  REQUIRE(output_of(daemon.spawn("Main")) == "1\n");
  output_of(daemon.control({"stop"}));
  daemon.process().wait();
  CHECK_THAT(daemon.log(), !contains("has read the property"));

  const std::string home = canonical_path(jdk.home).value();
  const Trace trace = parse_trace(read_file(folder / "trace"), home + "/lib/modules");
  REQUIRE(trace.read_by_template.contains(probe + "/Main.class"));
  const std::string installation(parent_folder(parent_folder(canonical_path(program("zygoted")).value())));
  std::vector<std::string> untreated;
  for (const std::string& path : trace.read_by_template) {
    const auto matches = [&](std::string_view pattern) { return matches_pattern(pattern, with_numbers_as_n(path)); };
    const bool is_own = is_within(path, installation) || is_within(path, scratch.path()) || path == folder / "profile";
    if (path == home + "/bin/java") continue;  // The template only makes sure that its JDK is not one of links.
    const bool is_treated = path.find("/META-INF/services/") != std::string::npos
                                ? std::ranges::count(kResetProviders, file_name(path)) > 0
                                : is_own || trace.is_watched(path) || std::ranges::any_of(kUnwatchedFiles, matches);
    if (!is_treated) untreated.push_back(path);
  }
  INFO("JDK " << jdk.release << (warms_javac ? " with javac" : ""));
  INFO(join(untreated, "\n"));
  CHECK(untreated.empty());
}

}  // namespace zygote::testing
