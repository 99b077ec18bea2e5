#include "tests/bench/script_arena.h"

#include <filesystem>
#include <iostream>
#include <set>

#include <nlohmann/json.hpp>

#include "base/environment.h"
#include "base/error.h"
#include "base/file_stamp.h"
#include "base/text.h"
#include "tests/support/paths.h"
#include "tests/support/wait.h"

namespace zygote::testing {

namespace fs = std::filesystem;

std::string conda_prefix() { return variable("HOME").value_or("") + "/.cache/zygote/tools"; }

ScriptArena::ScriptArena(Jdk jdk) : jdk_(std::move(jdk)) {
  fs::copy(source_file("tests/workloads/library"), workspace_.folder().path(), fs::copy_options::recursive);
}

ScriptArena::~ScriptArena() {
  try {
    output_of(with_jdk(jdk_.home, {program("zygotectl"), "stop", "--all"}));
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
  }
}

Runner ScriptArena::java(const Arguments& argv) const {
  return {.column = Column::kJava, .command = with_jdk(jdk_.home, argv)};
}

Runner ScriptArena::jdk_cache(const Arguments& argv) const {
  const bool is_aot = jdk_.release >= 25;
  const Column column = is_aot ? Column::kAotCache : Column::kAppCds;
  const std::string cache = home_ / "jdk-cache";
  const Arguments tuning = is_aot ? Arguments{} : Arguments{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"};
  const char* const writing = is_aot ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=";
  const char* const reading = is_aot ? "-XX:AOTCache=" : "-XX:SharedArchiveFile=";
  run(with_jdk(jdk_with_options(tuning + Arguments{writing + cache}), argv));
  workspace_.take_output();
  if (!fs::exists(cache)) return {.column = column, .problem = kRefused};
  return {.column = column,
          .command = with_jdk(jdk_with_options(tuning + Arguments{reading + cache, "-Xlog:disable"}), argv)};
}

Runner ScriptArena::zjava(const Arguments& argv) const {
  const Arguments set_up{"sh", "-ec", R"(commands=$("$0" env); eval "$commands"; printenv JAVA_HOME PATH)",
                         program("zygotectl")};
  const Arguments values = split(output_of(with_jdk(jdk_.home, set_up)), '\n');
  Command command = with_jdk(values.at(0), argv);
  command.env["PATH"] = values.at(1);
  return {.column = Column::kImage, .command = command};
}

// A call that has recorded more classes leaves the rebuild to the next call. So one call without a change is too few.
void ScriptArena::train(const Arguments& argv) const {
  constexpr int kMostCalls = 10;
  constexpr int kCallsWithoutChange = 2;
  const Command command = zjava(argv).command;
  std::string images = await_builders();
  for (int calls = 0, unchanged = 0; calls < kMostCalls && unchanged < kCallsWithoutChange; ++calls) {
    output_of(command);
    workspace_.take_output();
    const std::string before = std::exchange(images, await_builders());
    unchanged = images == before ? unchanged + 1 : 0;
  }
}

std::string ScriptArena::await_builders() const {
  const Command status = with_jdk(jdk_.home, {program("zygotectl"), "status", "--json"});
  std::set<std::string> images;
  const bool settled = wait_until([&] {
    images.clear();
    const nlohmann::json report = nlohmann::json::parse(output_of(status));
    for (const nlohmann::json& each : report.at("templates")) {
      if (each.at("state") == "booting") return false;
      const FileStamp stamp = FileStamp::take(each.at("image"));
      images.insert(concat(stamp.path, ' ', stamp.inode, ' ', stamp.size));
    }
    return true;
  });
  if (!settled) throw Error("an image was never built");
  return join(Arguments(images.begin(), images.end()), "\n");
}

Command ScriptArena::with_jdk(const std::string& home, Arguments argv) const {
  return {.argv = std::move(argv),
          .env = {{"JAVA_HOME", home},
                  {"PATH", home + "/bin:/usr/bin:/bin"},
                  {"CONDA_PREFIX", conda_prefix()},
                  {"HOME", home_.path()},
                  {"GRADLE_USER_HOME", home_ / "gradle"},
                  {"MAVEN_OPTS", "-Duser.home=" + home_.path()},
                  {"XDG_CONFIG_HOME", home_.path()},
                  {"ZYGOTE_DIR", home_.path()},
                  {"ZYGOTE_REQUIRE_FORK", std::nullopt},
                  {"ZYGOTE_SOCKET", std::nullopt}},
          .cwd = workspace_.folder().path()};
}

// Not every script has a variable for VM options, and java announces its own variables on stderr. So this makes a JDK
// whose java is a script that adds the options, except to a question for its version.
std::string ScriptArena::jdk_with_options(const Arguments& options) const {
  std::string home = home_.make_folder("jdk");
  for (const fs::directory_entry& entry : fs::directory_iterator(jdk_.home)) {
    const fs::path link = home / entry.path().filename();
    if (link.filename() != "bin" && !fs::is_symlink(link)) fs::create_symlink(entry.path(), link);
  }
  home_.write("options", join(options, "\n"));
  if (!fs::is_symlink(home_ / "java")) fs::create_symlink(jdk_.java(), home_ / "java");
  home_.write("jdk/bin/java", R"(#!/bin/sh
[ "$1" = -version ] || set -- "@$HOME/options" "$@"
exec "$HOME/java" "$@"
)",
              0755);
  return home;
}

}  // namespace zygote::testing
