// The soak test spawns many apps of mixed kinds while spares and templates are killed and clients hang up. It then
// makes many runs through zjava while its cache is disturbed. It checks every result.

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "tests/soak/restores.h"
#include "tests/soak/trials.h"
#include "tests/support/proc.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;

constexpr uint32_t kRounds = 10;
constexpr uint64_t kToleratedGrowthKb = 1024;

struct SoakOptions {
  uint32_t count = 100'000;
  uint32_t restores = 100'000;
  std::vector<std::string> collectors{"Serial", "Parallel", "G1"};
  int release = 0;
  uint32_t clients = 4;
  uint32_t load = 0;
  uint32_t timeout = 10;
  uint32_t seed = 0;
};

// A footprint is what the daemon uses while no app is running.
struct Footprint {
  uint64_t memory_kb = 0;
  size_t descriptors = 0;
};

class Soak {
 public:
  Soak(const SoakOptions& options, const Jdk& jdk, const std::string& collector)
      : options_(options), rig_(concat(R"("vm_options": ["-Xmx64m", "-XX:+Use)", collector, R"(GC"])"), jdk) {}

  // Returns true if no spawn failed, and the daemon leaked neither memory nor descriptors.
  bool run() {
    std::puts("   spawns  failures  starved  faults  slowest ms  daemon KiB  descriptors");
    std::vector<Footprint> footprints;
    for (uint32_t round = 1; round <= kRounds; ++round) {
      run_round(static_cast<uint32_t>(uint64_t{options_.count} * round / kRounds));
      const Footprint& now = footprints.emplace_back(measure());
      std::printf("%9u %9u %8u %7u %11s %11s %12zu\n", next_.load(), failures_.load(), starved_.load(), faults_,
                  concat(slowest_ / 1ms).c_str(), concat(now.memory_kb).c_str(), now.descriptors);
      (void)std::fflush(stdout);
    }
    const bool is_flat = footprints.back().descriptors == footprints.front().descriptors &&
                         footprints.back().memory_kb <= footprints.front().memory_kb + kToleratedGrowthKb;
    if (!is_flat) std::puts("the daemon's memory or descriptors grew");
    return is_flat && failures_ == 0;
  }

 private:
  void run_round(uint32_t end) {
    std::vector<std::jthread> clients;
    while (clients.size() < options_.clients) clients.emplace_back([this, end] { act_as_client(end); });
    // Booting a template takes as long as hundreds of spawns, so the template is killed or reloaded less often than a
    // spare is killed.
    constexpr uint32_t kSpawnsPerFault = 20;
    constexpr uint32_t kFaultsPerBoot = 25;
    while (next_ < end) {
      if (next_ / kSpawnsPerFault <= faults_) {
        std::this_thread::sleep_for(2ms);
      } else if (++faults_ % kFaultsPerBoot != 1) {
        if (const std::vector<int> spares = rig_.status().spares; !spares.empty()) kill_on_purpose(spares.front());
      } else if (faults_ % 2 == 1) {
        kill_on_purpose(rig_.status().template_pid);
      } else {
        rig_.connect().call<OkReply>(ReloadRequest{});
      }
    }
    clients.clear();
    next_ = end;
  }

  void act_as_client(uint32_t end) {
    const TrialRules rules{std::chrono::seconds(options_.timeout),
                           [this](pid_t pid) {
                             const std::scoped_lock lock(mutex_);
                             return std::ranges::count(killed_, pid) > 0;
                           },
                           [this] { ++starved_; }};
    for (uint32_t number = next_++; number < end; number = next_++) {
      const auto began = std::chrono::steady_clock::now();
      try {
        run_trial(rig_, options_.seed + number, rules);
      } catch (const std::exception& error) {
        ++failures_;
        std::printf("spawn %u: %s\n", number, error.what());
      }
      const std::scoped_lock lock(mutex_);
      slowest_ = std::max(slowest_, std::chrono::steady_clock::now() - began);
    }
  }

  void kill_on_purpose(pid_t pid) {
    // The kernel reuses pids, so only the latest kills are remembered.
    constexpr size_t kRemembered = 64;
    if (pid == 0) return;  // no template is serving
    const std::scoped_lock lock(mutex_);
    killed_.push_back(pid);
    if (killed_.size() > kRemembered) killed_.pop_front();
    ::kill(pid, SIGKILL);
  }

  [[nodiscard]] Footprint measure() const {
    const pid_t daemon = rig_.daemon.pid();
    constexpr size_t kDaemonTemplateAndSpares = 2 + kDefaultSpares;
    const auto is_at_rest = [&] {
      rig_.settle();
      return with_children(daemon).size() == kDaemonTemplateAndSpares;
    };
    if (!wait_until(is_at_rest)) throw Error("the daemon has leaked a process");
    return {find_number(read_file(concat("/proc/", daemon, "/status")), "RssAnon:").value(), rig_.idle_descriptors()};
  }

  const SoakOptions& options_;
  const SubjectRig rig_;
  std::atomic<uint32_t> next_ = 0;
  std::atomic<uint32_t> failures_ = 0;
  std::atomic<uint32_t> starved_ = 0;
  uint32_t faults_ = 0;
  std::mutex mutex_;
  std::deque<pid_t> killed_;
  std::chrono::steady_clock::duration slowest_{};
};

bool soak_each_collector(const SoakOptions& options) {
  const std::optional<Jdk> jdk = options.release == 0 ? default_jdk() : find_jdk(options.release);
  if (!jdk) throw Error(concat("JDK ", options.release, " is not installed"));
  std::vector<std::jthread> rivals;
  while (rivals.size() < options.load) {
    rivals.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
  bool is_well = true;
  for (const std::string& collector : options.collectors) {
    std::printf("JDK %d, %s\n", jdk->release, collector.c_str());
    if (options.count > 0) is_well = Soak(options, *jdk, collector).run() && is_well;
    const auto collectors = static_cast<uint32_t>(options.collectors.size());
    const RestoreSoak restores{*jdk, collector, (options.restores + collectors - 1) / collectors, options.clients,
                               options.seed};
    if (restores.count > 0) is_well = restores.run() && is_well;
  }
  return is_well;
}

}  // namespace
}  // namespace zygote::testing

int main(int argc, char** argv) try {
  zygote::testing::SoakOptions options;
  CLI::App app("Makes many mixed spawns and restores with faults injected, and checks every result.", "zygote-soak");
  app.option_defaults()->always_capture_default();
  app.add_option("--count", options.count, "Spawns for each collector");
  app.add_option("--restores", options.restores, "Runs through zjava, shared among the collectors");
  app.add_option("--collectors", options.collectors, "As in -XX:+Use...GC")->delimiter(',');
  app.add_option("--jdk", options.release, "The release; 0 is the oldest installed");
  app.add_option("--clients", options.clients, "Spawns at a time")->check(CLI::PositiveNumber);
  app.add_option("--load", options.load, "Busy threads to compete with");
  app.add_option("--patience", options.timeout, "Seconds before an app is examined for a hang");
  app.add_option("--seed", options.seed, "Changes the sequence of spawns");
  CLI11_PARSE(app, argc, argv);
  return zygote::testing::soak_each_collector(options) ? 0 : 1;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "zygote-soak: %s\n", error.what());
  return 1;
}
