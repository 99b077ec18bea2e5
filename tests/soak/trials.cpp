#include "tests/soak/trials.h"

#include <poll.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <random>

#include "base/files.h"
#include "base/text.h"
#include "protocol/codec.h"
#include "tests/soak/hang_report.h"

namespace zygote::testing {
namespace {

constexpr std::chrono::seconds kLongestWait{600};

// Gives one request in five a seccomp filter or a resource limit, so that it needs a new fork and cannot use a spare.
void specialize_some(SpawnRequest& request, std::mt19937& random) {
  const auto kind = random() % 10;
  if (kind == 0) request.specialization.seccomp_profile = "jvm";
  if (kind == 1) request.specialization.limits = {{RLIMIT_NOFILE, 64, 64}};
}

// Now and then, this acts as a client that hangs up in the middle of a request, or just after sending it.
void disturb_sometimes(const SubjectRig& rig, std::mt19937& random) {
  if (random() % 25 != 0) return;
  const std::string frame = with_length_header(encode(Request(subject_request({"spin", "100000000"}))));
  write_all(rig.connect().socket(), std::string_view(frame).substr(0, random() % (2 * frame.size())));
}

bool has_reply_within(const Connection& daemon, std::chrono::seconds timeout) {
  pollfd reply{.fd = daemon.socket(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(::poll(&reply, 1, static_cast<int>(timeout.count() * 1000))) == 1;
}

// Waits for the app to end. An app that runs past the timeout gets more time, up to kLongestWait, for as long as one of
// its threads is running or waiting for a CPU.
ExitedReply await_end(Connection& daemon, pid_t pid, const TrialRules& rules) {
  constexpr int kIdleLooksOfAHang = 5;
  if (has_reply_within(daemon, rules.timeout)) return daemon.expect<ExitedReply>();
  int idle_looks = 0;
  for (auto left = kLongestWait; !has_reply_within(daemon, std::chrono::seconds(1)); --left) {
    idle_looks = wants_cpu(pid) ? 0 : idle_looks + 1;
    if (idle_looks == kIdleLooksOfAHang || left.count() == 0) {
      throw Error(concat("app ", pid, idle_looks > 0 ? " is hung\n" : " is spinning\n", describe_threads(pid)));
    }
  }
  rules.note_starved();
  return daemon.expect<ExitedReply>();
}

}  // namespace

Trial choose_trial(std::mt19937& random) {
  const auto kind = random() % 100;
  const std::string token = concat(random());
  if (kind < 50) return {subject_request({"echo", token}), token + '\n'};
  if (kind < 70) {
    const auto status = static_cast<int>(random() % 256);
    return {subject_request({"exit", concat(status)}), "", status};
  }
  if (kind < 85) {
    const uint64_t count = 1 + random() % 100'000;
    return {subject_request({"work", concat(count)}), concat(count * (count - 1), '\n')};
  }
  if (kind < 91) return {subject_request({"threads", "8"})};
  if (kind < 97) return {subject_request({"exec", "/bin/echo", token}), token + '\n'};
  Trial endless{subject_request({"spin", "100000000"}), "", std::nullopt, Outcome::kTimeout};
  endless.request.timeout_ms = 1 + random() % 20;
  return endless;
}

void run_trial(const SubjectRig& rig, uint32_t number, const TrialRules& rules) {
  std::mt19937 random(number);
  Trial trial = choose_trial(random);
  specialize_some(trial.request, random);
  disturb_sometimes(rig, random);

  const UniqueFd output = memory_file("output");
  trial.request.descriptors = {STDOUT_FILENO, STDERR_FILENO};
  Connection daemon = rig.connect();
  daemon.send(trial.request, std::array{output.get(), output.get()});
  if (!has_reply_within(daemon, kLongestWait)) throw Error("the daemon did not start the app");
  const pid_t pid = daemon.expect<StartedReply>().pid;
  const ExitedReply end = await_end(daemon, pid, rules);

  const std::string printed = read_from_start(output.get());
  if (end.status == trial.status && end.outcome == trial.outcome && printed == trial.output) return;
  // The test picks spares to kill, but a spare can become an app after it was picked and before the signal arrives.
  if (end.signal == SIGKILL && rules.was_killed_on_purpose(pid) && trial.output.starts_with(printed)) return;
  throw Error(
      concat(join(trial.request.program.arguments, " "), " gave ", encode(Reply(end)), " and printed: ", printed));
}

}  // namespace zygote::testing
