#include "tests/services/service_rig.h"

#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/support/javac.h"
#include "tests/support/paths.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

Arguments prepare_files(const TempDir& files, std::string_view settings) {
  ::chmod(files.path().c_str(), 0755);
  files.write("probe.jar", read_file(fixture_jar("services")));
  return {"--config", files.write("config.json", concat('{', settings, R"("cache": "cache", "on_demand": true})"))};
}

}  // namespace

std::string Probe::ask(const std::string& question) {
  client_.write(question + '\n');
  return client_.read_line();
}

ServiceRig::ServiceRig(std::string_view settings, const Jdk& jdk) : daemon(jdk, prepare_files(files, settings)) {}

Command ServiceRig::java(const Arguments& words, const Arguments& options) const {
  Command command = daemon.control(Arguments{"spawn", "--nice-name", "probe"} + options + Arguments{"--java"} + words);
  command.cwd = files.path();
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  return command;
}

void ServiceRig::await_log(std::string_view text, size_t count) const {
  const auto is_there = [&] {
    const std::string log = daemon.log();
    size_t found = 0;
    for (size_t place = log.find(text); place != std::string::npos; place = log.find(text, place + 1)) ++found;
    if (found < count && text.ends_with("is ready") && log.find("gets no image") != std::string::npos) throw Error(log);
    return found >= count;
  };
  if (!wait_until(is_there)) throw Error(concat("waited in vain for \"", text, "\" in:\n", daemon.log()));
}

void ServiceRig::upgrade_jar() const {
  pack(fixture_classes("services"), files / "new.jar", "Main-Class: Probe\nImplementation-Version: 2\n");
  std::filesystem::rename(files / "new.jar", files / "probe.jar");
}

std::vector<std::string> ServiceRig::cached(std::string_view ending) const {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(files / "cache")) {
    if (entry.is_regular_file() && entry.path().native().ends_with(ending)) paths.push_back(entry.path());
  }
  return paths;
}

Command without_fallback(Command command) {
  command.env["ZYGOTE_REQUIRE_FORK"] = "1";
  return command;
}

}  // namespace zygote::testing
