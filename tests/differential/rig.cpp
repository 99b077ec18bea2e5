#include "tests/differential/rig.h"

#include <cstdlib>
#include <iostream>

#include <nlohmann/json.hpp>

#include "protocol/files.h"
#include "protocol/text.h"

namespace zygote::testing {

Rig::Rig(Jdk jdk, Heat heat) : jdk_(std::move(jdk)) {
  // A crashed test's daemons end by themselves.
  configure(concat(R"({"idle_seconds": 120, "max_templates": 4)",
                   heat == Heat::kHot ? R"(, "warm_ups": {"Probe": "Probe WarmUp.all"})" : "", "}"));
}

Rig::~Rig() {
  try {
    output_of(control({"stop", "--all"}));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    std::_Exit(EXIT_FAILURE);
  }
}

const Rig& Rig::shared(const Jdk& jdk, Heat heat) {
  program("zygotectl");  // what this caches must outlive the rigs
  static std::map<std::pair<int, Heat>, Rig> rigs;
  return rigs.try_emplace({jdk.release, heat}, jdk, heat).first->second;
}

void Rig::configure(std::string_view json) const { folder_.write("config/zygote/zjava.json", json); }

Command Rig::with_environment(Command command) const {
  command.env.insert({{"PATH", jdk_.home + "/bin:/usr/bin:/bin"},
                      {"ZYGOTE_DIR", folder_.path()},
                      {"ZYGOTE_REQUIRE_FORK", "1"},
                      {"XDG_CONFIG_HOME", folder_ / "config"},
                      {"LANG", "C.UTF-8"}});
  for (const char* name : {"LC_ALL", "LC_CTYPE", "TZ", "CLASSPATH", "JAVA_HOME", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",
                           "JDK_JAVA_OPTIONS", "ZYGOTE_SOCKET"}) {
    command.env.emplace(name, std::nullopt);
  }
  return command;
}

Command Rig::java(Command command, const std::string& tool) const {
  command.argv = Arguments{jdk_.tool(tool)} + command.argv;
  return with_environment(std::move(command));
}

Command Rig::zjava(Command command, const std::string& tool) const {
  command.argv = Arguments{program("z" + tool)} + command.argv;
  return with_environment(std::move(command));
}

Command Rig::unforced(Command command) const {
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  return zjava(std::move(command));
}

Command Rig::control(const Arguments& arguments) const {
  return with_environment({.argv = Arguments{program("zygotectl")} + arguments});
}

Result Rig::compare(const Command& command, const std::string& tool) const {
  INFO("JDK " << jdk_.release << ", " << read_file(folder_ / "config/zygote/zjava.json") << ": " << command);
  const Result expected = run(java(command, tool));
  Result forked = run(zjava(command, tool));
  CHECK(forked == expected);
  return forked;
}

std::vector<ListedTemplate> Rig::templates() const {
  const auto status = nlohmann::json::parse(output_of(control({"status", "--json"})));
  std::vector<ListedTemplate> listed;
  for (const auto& entry : status.at("templates")) {
    listed.push_back({entry.at("key"), entry.at("state"), entry.at("pid"), entry.at("hits"),
                      entry.at("preloaded_classes"), entry.at("class_path")});
  }
  return listed;
}

const std::vector<const Rig*>& all_rigs() {
  static const std::vector<const Rig*> rigs = [] {
    std::vector<const Rig*> all;
    for (const Jdk& jdk : jdks_under_test()) all.insert(all.end(), {&Rig::shared(jdk), &Rig::shared(jdk, Heat::kHot)});
    return all;
  }();
  return rigs;
}

Arguments probe(const std::string& method, const Arguments& arguments) {
  return Arguments{"-cp", fixture_jar("probes"), "Probe", method} + arguments;
}

std::string compile(const TempDir& folder, const std::string& name, const std::map<std::string, std::string>& sources) {
  Arguments arguments{default_jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "--release", "17", "-d", folder / name};
  for (const auto& [file, text] : sources) arguments.push_back(folder.write(concat(name, ".src/", file), text));
  output_of({.argv = arguments});
  return folder / name;
}

std::string pack(const std::string& classes, const std::string& jar, const std::string& manifest) {
  const TempDir scratch;
  output_of(
      {.argv = {default_jdk().tool("jar"), "-c0fm", jar, scratch.write("manifest", manifest), "-C", classes, "."}});
  return jar;
}

bool has_ended(int pid) {
  const std::string status = try_read_file(concat("/proc/", pid, "/status")).value_or("");
  return find_field(status, "State:").value_or("Z").starts_with('Z');
}

}  // namespace zygote::testing
