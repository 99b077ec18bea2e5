#include "init/rc/loader.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "init/rc/dependencies.h"
#include "init/rc/input.h"
#include "init/rc/parser.h"

namespace zygote::init {
namespace {

constexpr size_t kMaxRcBytes = size_t{1024} * 1024;

class Loader {
 public:
  explicit Loader(const PropertyLookup& lookup) : lookup_(lookup) {}

  Script run(const std::string& path) && {
    load(path);
    check_dependencies(script_, /*is_complete=*/true);
    return std::move(script_);
  }

 private:
  void load(const std::string& path) {
    const UniqueFd file = open_file(path, O_RDONLY);
    const struct stat status = check_writers(file, path);
    if (!loaded_.emplace(status.st_dev, status.st_ino).second) return;
    if (S_ISDIR(status.st_mode)) return load_directory(path);

    for (const Import& import : parse(read_at_most(file, kMaxRcBytes, path), path, script_)) {
      record_failure(concat(import.origin, ": import"),
                     [&] { load_from(std::filesystem::path(path).parent_path(), expand(import.path, lookup_)); });
    }
  }

  void load_from(const std::filesystem::path& folder, const std::string& path) {
    check_route(folder, path);
    load(folder / path);
  }

  void load_directory(const std::string& path) {
    std::set<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      if (entry.is_regular_file()) files.insert(entry.path().filename());
    }
    for (const std::string& file : files) record_failure(path, [&] { load_from(path, file); });
  }

  void record_failure(const std::string& origin, const std::function<void()>& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      script_.errors.push_back(concat(origin, ": ", error.what()));
    }
  }

  const PropertyLookup& lookup_;
  Script script_;
  // Each file is loaded only once, which also ends a cycle of imports.
  std::set<std::pair<dev_t, ino_t>> loaded_;
};

}  // namespace

Script load_script(const std::string& path, const PropertyLookup& lookup) { return Loader(lookup).run(path); }

Script check_file(const std::string& path) {
  Script script;
  parse(read_at_most(open_file(path, O_RDONLY), kMaxRcBytes, path), path, script);
  check_dependencies(script, /*is_complete=*/false);
  return script;
}

}  // namespace zygote::init
