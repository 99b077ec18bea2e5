#include "base/jdk/jdk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/linked_jdk.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

// A JDK's "release" file has a line such as JAVA_VERSION="17.0.15". Java 8 calls itself 1.8.
std::optional<int> parse_release(std::string_view release_file) {
  std::string_view version = find_field(without_byte_order_mark(release_file), "JAVA_VERSION=\"").value_or("");
  if (version.starts_with("1.")) version.remove_prefix(2);
  return parse_integer<int>(version.substr(0, version.find_first_not_of("0123456789")));
}

Jdk read_jdk(const std::string& canonical_home) {
  const std::optional<std::string> release_file = try_read_file(canonical_home + "/release");
  const std::optional<int> release = release_file ? parse_release(*release_file) : std::nullopt;
  if (!release) throw Error(concat(printable(canonical_home), " is not a JDK: no release file gives its JAVA_VERSION"));
  return {.home = canonical_home, .release = *release};
}

// The user may have moved a link, so that one JDK of links now stands for another, or even for itself.
std::string without_links(std::string home) {
  constexpr int kMostSteps = 8;
  for (int step = 0; step < kMostSteps; ++step) {
    std::optional<std::string> behind = jdk_behind_links(home);
    if (!behind) break;
    home = *std::move(behind);
  }
  return home;
}

Jdk jdk_at(const std::string& home, std::string_view named_by) {
  const std::string real_home = without_links(home);
  const std::optional<std::string> canonical_home = canonical_path(real_home);
  if (!canonical_home) throw_errno(concat("no JDK at ", printable(real_home), named_by));
  return read_jdk(*canonical_home);
}

bool is_this_program(const struct stat& file) {
  struct stat self {};
  return ::stat("/proc/self/exe", &self) == 0 && self.st_dev == file.st_dev && self.st_ino == file.st_ino;
}

// A user may install a short script that calls zjava under the name "java", instead of a link. A long script does not
// count, because it more likely just mentions zjava.
bool is_script_that_calls_zjava(const std::string& path, const struct stat& file) {
  constexpr off_t kLongest = 4096;
  if (file.st_size >= kLongest) return false;
  for (const std::string& line : split(try_read_file(path).value_or(""), '\n')) {
    if (trim(line).starts_with('#')) continue;
    for (size_t at = 0; (at = line.find("zjava", at)) != std::string::npos; ++at) {
      const std::string_view rest = std::string_view(line).substr(at);
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t\"')}"));
      if (word == "zjava" || word == "zjavac") return true;
    }
  }
  return false;
}

bool is_machine_code(const std::string& path) {
  const UniqueFd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 4> magic{};
  return file && ::read(file.get(), magic.data(), magic.size()) == std::ssize(magic) &&
         std::string_view(magic.data(), magic.size()) == "\177ELF";
}

bool is_launcher(const std::string& canonical, std::string_view name) {
  const std::string_view bin = parent_folder(canonical);
  return file_name(canonical) == name && file_name(bin) == "bin" &&
         ::access(concat(parent_folder(bin), "/release").c_str(), F_OK) == 0 && is_machine_code(canonical);
}

std::optional<ToolFile> examine_file(const std::string& path) {
  struct stat file {};
  if (::stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode) || ::access(path.c_str(), X_OK) != 0) {
    return std::nullopt;
  }
  std::optional<std::string> canonical = canonical_path(path);
  if (!canonical || file_name(*canonical) == "zjava" || is_this_program(file) ||
      is_script_that_calls_zjava(path, file)) {
    return std::nullopt;
  }
  if (!is_launcher(*canonical, file_name(path))) canonical.reset();
  return ToolFile{path, std::move(canonical)};
}

Jdk jdk_on_path() {
  for (const std::string& place : places_of_tool("java")) {
    if (const std::optional<ToolFile> tool = examine_tool(place)) return jdk_of_tool(*tool);
  }
  throw_tool_is_missing("java");
}

}  // namespace

// The first line of jvm.cfg that is not a comment names the default VM, as in "-server KNOWN".
std::string Jdk::default_vm() const {
  const std::string list = try_read_file(vm_list()).value_or("");
  const std::string_view entry = find_field(list, "-").value_or("server");
  return std::string(entry.substr(0, entry.find_first_of(" \t")));
}

void Jdk::require_supported() const {
  if (std::ranges::count(kSupportedReleases, release) > 0) return;
  std::vector<std::string> others;
  others.reserve(kSupportedReleases.size());
  for (const int supported : kSupportedReleases) others.push_back(concat(supported));
  others.pop_back();
  throw Error(concat(home, " is JDK ", release, ": only ", join(others, ", "), " and ", kSupportedReleases.back(),
                     " can be forked"));
}

Jdk find_jdk(const std::optional<std::string>& home) {
  const std::string java_home = variable("JAVA_HOME").value_or("");
  Jdk jdk = home                 ? jdk_at(*home, "")
            : !java_home.empty() ? jdk_at(java_home, ", which JAVA_HOME names")
                                 : jdk_on_path();
  if (::access(jdk.libjvm().c_str(), R_OK) != 0) throw_errno(concat("cannot use ", printable(jdk.libjvm())));
  return jdk;
}

std::vector<std::string> places_of_tool(const std::string& name) {
  std::vector<std::string> places = split(variable("PATH").value_or("/bin:/usr/bin"), ':');
  if (const std::string home = variable("JAVA_HOME").value_or(""); !home.empty()) places.push_back(home + "/bin");
  for (std::string& place : places) place = concat(place.empty() ? "." : place, '/', name);
  return places;
}

void throw_tool_is_missing(const std::string& name) {
  throw Error(concat("no ", name, " on PATH or in JAVA_HOME: install a JDK"));
}

std::optional<ToolFile> examine_tool(const std::string& path) {
  if (std::optional<ToolFile> tool = examine_file(path)) return tool;
  const std::optional<std::string> home = jdk_behind_tool(path);
  return home ? examine_file(concat(without_links(*home), "/bin/", file_name(path))) : std::nullopt;
}

Jdk jdk_of_tool(const ToolFile& tool) {
  if (!tool.launcher) throw Error(concat(printable(tool.path), " is not the launcher in the bin folder of a JDK"));
  return read_jdk(std::string(parent_folder(parent_folder(*tool.launcher))));
}

}  // namespace zygote
