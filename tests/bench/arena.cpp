#include "tests/bench/arena.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/image/image.h"
#include "tests/support/paths.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

constexpr int kNailgunWarmUps = 30;
constexpr int kLearningRuns = 6;
constexpr const char* kNailgunJar = "/usr/share/java/nailgun-server.jar";

}  // namespace

Arena::Arena(Jdk jdk, std::string class_path, Arguments command, Arguments vm_options)
    : jdk_(std::move(jdk)),
      class_path_(std::move(class_path)),
      command_(std::move(command)),
      vm_options_(std::move(vm_options)) {}

Arena::~Arena() {
  try {
    output_of(with_own_cache({program("zygotectl"), "stop", "--all"}));
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
  }
}

Runner Arena::java() const { return {.column = Column::kJava, .command = java_command(jdk_, {})}; }

Runner Arena::app_cds(const Arguments& more_options) const {
  const Arguments tuning = Arguments{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"} + more_options;
  const std::string archive = workspace_.folder() / "classes.jsa";
  output_of(java_command(jdk_, tuning + Arguments{"-XX:ArchiveClassesAtExit=" + archive}));
  return {.column = Column::kAppCds,
          .command = java_command(jdk_, tuning + Arguments{"-Xshare:on", "-XX:SharedArchiveFile=" + archive})};
}

Runner Arena::aot_cache() const {
  const std::optional<Jdk> jdk = find_jdk(25);
  if (!jdk) return {.column = Column::kAotCache, .problem = kSkipped};
  const std::string cache = workspace_.folder() / "classes.aot";
  output_of(java_command(*jdk, {"-XX:AOTCacheOutput=" + cache}));
  return {.column = Column::kAotCache, .command = java_command(*jdk, {"-XX:AOTMode=on", "-XX:AOTCache=" + cache})};
}

// Nailgun needs a SecurityManager, which later JDKs refuse.
Runner Arena::nailgun() {
  const std::optional<Jdk> jdk = find_jdk(17);
  if (!jdk || !std::filesystem::exists(kNailgunJar)) return {.column = Column::kNailgun, .problem = kSkipped};
  Command server = in_workspace({jdk->java(), "-cp", concat(kNailgunJar, ':', class_path_),
                                 "com.martiansoftware.nailgun.NGServer", "127.0.0.1:0"});
  const UniqueFd log = open_file(workspace_.folder() / "nailgun.log", O_WRONLY | O_CREAT, 0600);
  server.descriptors = {{2, log.get()}};
  nailgun_.emplace(server).read_until(", port ");
  std::string port = nailgun_->read_until(".");
  port.pop_back();
  const Command client =
      in_workspace(Arguments{"ng-nailgun", "--nailgun-server", "127.0.0.1", "--nailgun-port", port} + command_);
  for (int i = 0; i < kNailgunWarmUps; ++i) run(client);
  return {.column = Column::kNailgun, .command = client};
}

Runner Arena::zjava() { return drop_in(Arguments{program("zjava")} + java_arguments()); }

Runner Arena::drop_in(const Arguments& argv) {
  const Command command = with_own_cache(argv);
  for (int i = 0; i < kLearningRuns; ++i) {
    output_of(command);
    await_templates();
  }
  return {.column = Column::kImage, .command = command};
}

std::vector<uint64_t> Arena::await_templates() const {
  const Command status = with_own_cache({program("zygotectl"), "status", "--json"});
  nlohmann::json templates;
  const bool settled = wait_until([&] {
    templates = nlohmann::json::parse(output_of(status)).at("templates");
    return std::none_of(templates.begin(), templates.end(),
                        [](const nlohmann::json& each) { return each.at("state") == "booting"; });
  });
  if (!settled) throw Error("a template never booted");
  std::vector<uint64_t> classes;
  for (const nlohmann::json& each : templates) classes.push_back(each.value("preloaded_classes", uint64_t{0}));
  return classes;
}

std::vector<std::string> Arena::files_of_image() const {
  const auto status = nlohmann::json::parse(output_of(with_own_cache({program("zygotectl"), "status", "--json"})));
  const Image image = Image::open(status.at("templates").at(0).at("image"));
  std::vector<std::string> files{image.stamp.path};
  for (const ImageInput& input : image.tables.inputs) files.push_back(input.stamp.path);
  return files;
}

Arguments Arena::daemon_arguments() const {
  const std::string profile = workspace_.folder() / "profile";
  if (!std::filesystem::exists(profile)) {
    output_of(with_own_cache(Arguments{program("zygotectl"), "record", "--output", profile, "--"} + java_arguments()));
  }
  const Arguments arguments{"--profile", profile, "-cp", class_path_};
  return vm_options_.empty() ? arguments : arguments + Arguments{"--"} + vm_options_;
}

Runner Arena::exact() { return spawn(Column::kExact, {}); }

Runner Arena::warm() {
  try {
    return spawn(Column::kWarm, {"--warm-up", join(command_, " "), "--warm-up-trust", "full"});
  } catch (const Error& error) {
    std::cerr << error.what();
    return {.column = Column::kWarm, .problem = kRefused};
  }
}

Runner Arena::spawn(Column column, const Arguments& more_arguments) {
  const Daemon& daemon = daemons_.emplace_back(jdk_, more_arguments + daemon_arguments(), in_workspace({}));
  return {.column = column, .command = in_workspace(daemon.control(Arguments{"spawn"} + command_).argv)};
}

Command Arena::in_workspace(Arguments argv) const {
  return {.argv = std::move(argv), .cwd = workspace_.folder().path()};
}

Command Arena::with_own_cache(Arguments argv) const {
  Command command = in_workspace(std::move(argv));
  command.env = {{"PATH", jdk_.home + "/bin:/usr/bin:/bin"},
                 {"XDG_CONFIG_HOME", zygote_dir_.path()},
                 {"ZYGOTE_DIR", zygote_dir_.path()},
                 {"ZYGOTE_REQUIRE_FORK", "1"},
                 {"ZYGOTE_SOCKET", std::nullopt}};
  return command;
}

Arguments Arena::java_arguments() const { return vm_options_ + Arguments{"-cp", class_path_} + command_; }

Command Arena::java_command(const Jdk& jdk, const Arguments& options) const {
  return in_workspace(Arguments{jdk.java()} + options + java_arguments());
}

}  // namespace zygote::testing
