#include "tests/soak/restores.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/soak/trials.h"
#include "tests/support/paths.h"

namespace zygote::testing {
namespace {

class RestoreRig {
 public:
  explicit RestoreRig(const RestoreSoak& soak) : soak_(soak) {}

  [[nodiscard]] Command command(const std::string& name, const Arguments& arguments) const {
    return {.argv = Arguments{program(name)} + arguments,
            .env = {{"PATH", soak_.jdk.home + "/bin:/usr/bin:/bin"},
                    {"XDG_CONFIG_HOME", folder_.path()},
                    {"ZYGOTE_DIR", folder_.path()},
                    {"ZYGOTE_REQUIRE_FORK", "1"},
                    {"ZYGOTE_SOCKET", std::nullopt}}};
  }

  // An app that would run for ever is killed instead, at a random moment of its restore or just after it.
  void run_trial(uint32_t number) const {
    std::mt19937 random(number);
    const Trial trial = choose_trial(random);
    const Arguments& arguments = trial.request.program.arguments;
    Process app(command(
        "zjava", Arguments{"-Xmx64m", concat("-XX:+Use", soak_.collector, "GC"), "-cp", jar_, "Subject"} + arguments));
    if (trial.request.timeout_ms) {
      std::this_thread::sleep_for(std::chrono::milliseconds(*trial.request.timeout_ms));
      app.signal(SIGTERM);
    }
    const Result result = app.wait();
    const bool has_right_end = trial.status ? result.exit_code() == *trial.status
                                            : result.signal() == SIGTERM || result.exit_code() == 128 + SIGTERM;
    if (has_right_end && result.out == trial.output && result.err.empty()) return;
    throw Error(
        concat(join(arguments, " "), " ended with ", result.wait_status, " and printed: ", result.out, result.err));
  }

  // An image is replaced rather than changed, because apps that run from it have it mapped.
  void inject_fault(uint32_t kind) const {
    const std::string images = folder_ / "images";
    for (const std::string& name : folder_entries(images)) {
      const std::string path = concat(images, '/', name);
      if (kind % 3 == 0 && name.ends_with(".verified")) ::unlink(path.c_str());
      if (kind % 3 == 1 && name.ends_with(".image")) replace_file(path, read_file(path).replace(8192, 4096, 4096, 'x'));
    }
    if (kind % 3 == 2) replace_file(jar_, read_file(jar_));
  }

 private:
  const RestoreSoak& soak_;
  TempDir folder_;
  std::string jar_ = folder_.write("subject.jar", read_file(fixture_jar("isolation")));
};

}  // namespace

// A required restore fails if its files change while it waits for its image, so each fault comes between two batches.
bool RestoreSoak::run() const {
  constexpr uint32_t kMostInBatch = 2000;
  const uint32_t batch = std::min(count / 4 + 1, kMostInBatch);
  const RestoreRig rig(*this);
  std::atomic<uint32_t> failures = 0;
  std::puts(" restores  failures");
  for (uint32_t done = 0; done < count;) {
    const uint32_t end = std::min(done + batch, count);
    std::atomic<uint32_t> next = done;
    const auto act_as_client = [&] {
      for (uint32_t number = next++; number < end; number = next++) {
        try {
          rig.run_trial(seed + number);
        } catch (const std::exception& error) {
          ++failures;
          std::printf("restore %u: %s\n", number, error.what());
        }
      }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < clients) threads.emplace_back(act_as_client);
    threads.clear();
    rig.inject_fault(done / batch);
    done = end;
    std::printf("%9u %9u\n", done, failures.load());
    (void)std::fflush(stdout);
  }
  output_of(rig.command("zygotectl", {"stop", "--all"}));
  return failures == 0;
}

}  // namespace zygote::testing
