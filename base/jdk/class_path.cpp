#include "base/jdk/class_path.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace zygote {
namespace {

bool is_wildcard(const std::string& entry) { return file_name(entry) == "*" && ::access(entry.c_str(), F_OK) != 0; }

bool is_jar_name(std::string_view name) {
  return (name.ends_with(".jar") || name.ends_with(".JAR")) && name.find(':') == std::string_view::npos;
}

std::vector<std::string> jars_matching(const std::string& wildcard) {
  const std::string prefix = wildcard.substr(0, wildcard.size() - 1);
  std::vector<std::string> jars;
  for (const std::string& name : folder_entries(prefix.empty() ? "." : prefix)) {
    if (is_jar_name(name)) jars.push_back(concat(prefix, name));
  }
  return jars;
}

}  // namespace

std::optional<std::string> JarResolver::resolve(const std::string& entry) {
  struct stat status {};
  if (::lstat(entry.c_str(), &status) != 0) return std::nullopt;
  if (S_ISLNK(status.st_mode)) {
    return ::stat(entry.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? canonical_path(entry) : std::nullopt;
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  if (parent_folder(entry) != folder_) {
    folder_ = parent_folder(entry);
    canonical_folder_ = canonical_path(folder_);
  }
  if (!canonical_folder_) return std::nullopt;
  return concat(*canonical_folder_, *canonical_folder_ == "/" ? "" : "/", file_name(entry));
}

std::vector<std::string> expand_class_path(std::string_view class_path) {
  std::vector<std::string> entries;
  for (std::string& entry : split(class_path, ':')) {
    const std::vector<std::string> jars = is_wildcard(entry) ? jars_matching(entry) : std::vector<std::string>();
    entries.insert(entries.end(), jars.begin(), jars.end());
    if (jars.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

std::vector<std::string> leading_jars(std::span<const std::string> class_path) {
  JarResolver resolver;
  std::vector<std::string> jars;
  for (const std::string& entry : class_path) {
    std::optional<std::string> jar = resolver.resolve(entry);
    // The daemon splits its class path at colons, so it could not be given a jar whose canonical path has one.
    if (!jar || jar->find(':') != std::string::npos) break;
    jars.push_back(*std::move(jar));
  }
  return jars;
}

}  // namespace zygote
