// This benchmark measures how long a real server takes from its command to its first answer.

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/support/paths.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

constexpr int kRoundsOfServer = 9;
constexpr int kTrainingRequests = 200;

class ServerRace {
 public:
  explicit ServerRace(const Server& server) : arguments_(server.build(folder_, address_)) {}

  [[nodiscard]] Command java(const Jdk& jdk, const Arguments& options = {}) const {
    return {.argv = Arguments{jdk.java()} + options + arguments_, .cwd = folder_.path()};
  }

  [[nodiscard]] Command app_cds(const Jdk& jdk) const {
    const Arguments tuning{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"};
    train_and_stop(java(jdk, tuning + Arguments{"-XX:ArchiveClassesAtExit=classes.jsa"}));
    return java(jdk, tuning + Arguments{"-Xshare:on", "-XX:SharedArchiveFile=classes.jsa"});
  }

  [[nodiscard]] Command aot_cache(const Jdk& jdk) const {
    train_and_stop(java(jdk, {"-XX:AOTCacheOutput=classes.aot"}));
    return java(jdk, {"-XX:AOTMode=on", "-XX:AOTCache=classes.aot"});
  }

  [[nodiscard]] Command checkpoint(const Jdk& jdk) const {
    Command command = java(jdk, {"-XX:CRaCCheckpointTo=cr"});
    command.argv.front() = program("zjava");
    command.env["PATH"] = jdk.home + "/bin";
    Process process(command);
    train(process);
    if (!wait_until([&] { return !has_tcp_connection(process.pid()); })) throw Error("a server keeps a connection");
    output_of({.argv = {program("zygotectl"), "checkpoint", concat(process.pid())}});
    Command restore{.argv = {program("zjava"), "-XX:CRaCRestoreFrom=cr"}, .cwd = folder_.path()};
    train_and_stop(restore, 1);
    return restore;
  }

  [[nodiscard]] double milliseconds_to_first_answer(const Command& command) const {
    const Stopwatch stopwatch;
    Process process(command);
    await_answer(process);
    const double milliseconds = stopwatch.milliseconds();
    process.signal(SIGKILL);
    return milliseconds;
  }

 private:
  void await_answer(Process& process) const {
    for (std::string answer; (answer = address_.get("/first")) != "served /first";) {
      if (!answer.empty() || !process.running()) throw Error(concat("a server failed: ", answer, process.err()));
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  }

  void train(Process& process, int requests = kTrainingRequests) const {
    for (int request = 0; request < requests; ++request) await_answer(process);
  }

  void train_and_stop(const Command& command, int requests = kTrainingRequests) const {
    Process process(command);
    train(process, requests);
    process.signal(SIGTERM);
    process.wait();
  }

  TempDir folder_;
  OwnAddress address_;
  Arguments arguments_;
};

Row server_row(const Settings& settings, const Server& server) {
  if (!server.is_installed()) return {.measure = server.name, .cells = {{Column::kJava, {.problem = kSkipped}}}};
  const ServerRace race(server);
  std::map<Column, Command> commands{{Column::kJava, race.java(settings.jdk)}};
  if (settings.peers) commands[Column::kAppCds] = race.app_cds(settings.jdk);
  if (const std::optional<Jdk> newest = find_jdk(25); newest && settings.peers) {
    commands[Column::kAotCache] = race.aot_cache(*newest);
  }
  commands[Column::kImage] = race.checkpoint(settings.jdk);
  Results times;
  for (int round = 0; round < settings.rounds.value_or(kRoundsOfServer); ++round) {
    for (const auto& [column, command] : commands) {
      times[column].values.push_back(race.milliseconds_to_first_answer(command));
      std::this_thread::sleep_for(kPauseBetweenRuns);
    }
  }
  return median_row(concat(server.name, " server from a checkpoint, to its first answer, ms"), times);
}

}  // namespace

Table measure_checkpoints(const Settings& settings) {
  Table rows;
  for (const Server& server : workload_servers()) rows.push_back(server_row(settings, server));
  return rows;
}

}  // namespace zygote::testing
