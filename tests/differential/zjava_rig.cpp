#include "tests/differential/zjava_rig.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/wait.h"

namespace zygote::testing {

ZjavaRig::ZjavaRig(Jdk jdk, Heat heat) : jdk_(std::move(jdk)) {
  configure(heat == Heat::kHot ? R"({"warm_ups": {"Probe": {"command": "Probe WarmUp.all", "trust": "full"}}})" : "{}");
}

ZjavaRig::~ZjavaRig() {
  try {
    output_of(control({"stop", "--all"}));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    std::_Exit(EXIT_FAILURE);
  }
}

const ZjavaRig& ZjavaRig::shared(const Jdk& jdk, Heat heat) {
  // program() keeps the build tree's path in a static variable, which the rigs' destructors need. Statics are destroyed
  // in reverse, so this call makes sure that the variable is constructed before `rigs`.
  program("zygotectl");
  static std::map<std::pair<int, Heat>, ZjavaRig> rigs;
  return rigs.try_emplace({jdk.release, heat}, jdk, heat).first->second;
}

void ZjavaRig::configure(std::string_view json) const { folder_.write("config/zygote/zjava.json", json); }

Command ZjavaRig::with_environment(Command command) const {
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

Command ZjavaRig::java(Command command, const std::string& tool) const {
  command.argv = Arguments{jdk_.tool(tool)} + command.argv;
  return with_environment(std::move(command));
}

Command ZjavaRig::zjava(Command command, const std::string& tool) const {
  command.argv = Arguments{program("z" + tool)} + command.argv;
  return with_environment(std::move(command));
}

Command ZjavaRig::unforced(Command command) const {
  command.env["ZYGOTE_REQUIRE_FORK"] = std::nullopt;
  return zjava(std::move(command));
}

Command ZjavaRig::spawn(Command command) const {
  if (!daemon_) daemon_.emplace(jdk_, Arguments{"-cp", fixture_jar("probes")}, with_environment({}));
  command.argv = daemon_->control(Arguments{"spawn"} + Arguments(command.argv.begin() + 2, command.argv.end())).argv;
  return with_environment(std::move(command));
}

Command ZjavaRig::control(const Arguments& arguments) const {
  return with_environment({.argv = Arguments{program("zygotectl")} + arguments});
}

Result ZjavaRig::compare(const Command& command, const std::string& tool) const {
  INFO("JDK " << jdk_.release << ", " << read_file(folder_ / "config/zygote/zjava.json") << ": " << command);
  const Result expected = run(java(command, tool));
  Result forked = run(zjava(command, tool));
  CHECK(forked == expected);
  return forked;
}

std::vector<ListedTemplate> ZjavaRig::templates() const {
  const auto status = nlohmann::json::parse(output_of(control({"status", "--json"})));
  std::vector<ListedTemplate> listed;
  for (const auto& entry : status.at("templates")) {
    listed.push_back({entry.at("key"), entry.at("state"), entry.at("image"), entry.at("hits"),
                      entry.at("preloaded_classes"), entry.at("class_path")});
  }
  return listed;
}

std::vector<ListedTemplate> ZjavaRig::await_builds() const {
  std::vector<ListedTemplate> listed;
  REQUIRE(wait_until([&] {
    listed = templates();
    return std::ranges::count(listed, "booting", &ListedTemplate::state) == 0;
  }));
  return listed;
}

Command which_launcher(int number) {
  return {.argv = Arguments{concat("-Djdk.example=", number)} + probe("Context.launcher")};
}

const std::vector<const ZjavaRig*>& all_rigs() {
  static const std::vector<const ZjavaRig*> rigs = [] {
    std::vector<const ZjavaRig*> all;
    for (const Jdk& jdk : jdks_under_test())
      all.insert(all.end(), {&ZjavaRig::shared(jdk), &ZjavaRig::shared(jdk, Heat::kHot)});
    return all;
  }();
  return rigs;
}

Arguments probe(const std::string& method, const Arguments& arguments) {
  return Arguments{"-cp", fixture_jar("probes"), "Probe", method} + arguments;
}

}  // namespace zygote::testing
