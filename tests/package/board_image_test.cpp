// The image of the guide to services: as a board with a read-only root, and as the containers of a fleet.

#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

class RootImage {
 public:
  RootImage() {
    output_of({.argv = {source_file("docs/examples/board/make-image"), folder_ / "root", program("")},
               .env = {{"JAVA_HOME", default_jdk().home}}});
  }

  [[nodiscard]] Command enter(const std::string& data, const std::string& uid, const Arguments& command) const {
    return {.argv = Arguments{source_file("docs/examples/board/enter"), folder_ / "root", data, uid} + command};
  }

 private:
  TempDir folder_;
};

const RootImage& root_image() {
  static const RootImage once;
  return once;
}

// Files may come and go while this looks.
Arguments files_ending_in(const std::string& folder, std::string_view ending) {
  Arguments files;
  for (const std::string& name : folder_entries(folder)) {
    const std::string path = concat(folder, '/', name);
    if (name.ends_with(ending)) files.push_back(path);
    files = files + files_ending_in(path, ending);
  }
  return files;
}

// Returns the value that follows the key's last mention before `end` in the fleet's manifest.
std::string manifest_value(std::string_view key, std::string_view end) {
  const std::string text = read_file(source_file("docs/examples/fleet/deployment.yaml"));
  const size_t start = text.rfind(concat(key, ": "), text.find(end)) + key.size() + 2;
  return text.substr(start, text.find('\n', start) - start);
}

Arguments manifest_words(std::string_view key, std::string_view end) {
  const auto expand = [](std::string text, std::string_view name, std::string_view value) {
    const size_t at = text.find(name);
    return at == std::string::npos ? text : text.replace(at, name.size(), value);
  };
  const std::string folder = expand(manifest_value("value", "volumeMounts:"), "$(NODE)", "node-1");
  return nlohmann::json::parse(expand(manifest_value(key, end), "$(CHECKPOINT)", folder)).get<Arguments>();
}

// The script `enter` starts it through two runs of unshare.
pid_t first_process(const Process& container) { return with_children(with_children(container.pid()).back()).back(); }

}  // namespace

TEST_CASE("the board survives a power cut while it makes its images, and later boots only restore them") {
  if (!may_make_namespaces()) return skip("needs root with the right to make namespaces");
  const TempDir data;
  REQUIRE(::chmod(data.path().c_str(), 0755) == 0);
  const Command boot = root_image().enter(data.path(), "0", {"/sbin/init", "-p", "board.self_test=1"});
  const auto expect_answers = [&boot] {
    const Result result = run(boot);
    CAPTURE(result);
    REQUIRE(result.ok());
    for (int port = 8001; port <= 8008; ++port) REQUIRE_THAT(result.out, contains(concat(port, ": served /1\n")));
    CHECK_THAT(result.out, !contains("failure"));
    return result.err;
  };

  Process first_boot(boot);
  const auto has = [&data](const char* ending) { return !files_ending_in(data.path(), ending).empty(); };
  REQUIRE(wait_until([&] { return has(".draft") || has(".image") || !first_boot.running(); }));
  first_boot.signal(SIGKILL);
  REQUIRE(first_boot.wait().signal() == SIGKILL);
  // A real power cut also loses what has not been synced.
  for (const char* ending : {".draft", ".verified"}) {
    for (const std::string& path : files_ending_in(data.path(), ending)) std::filesystem::resize_file(path, 0);
  }

  expect_answers();
  CHECK(files_ending_in(data.path(), "checkpoint.image").size() == 6);

  const std::string log = expect_answers();
  for (const char* name : {"api", "console", "relay", "uplink", "jobs", "rules"}) {
    CHECK_THAT(log, contains(concat(name, ": starts from its checkpoint")));
  }
  CHECK_THAT(log, contains("history: starts from its image") && contains("events: starts from its image"));
  CHECK_THAT(log, !contains("afresh") && !contains("plain java"));
}

TEST_CASE("an init container makes a checkpoint once, and replicas without privileges restore it") {
  if (!may_make_namespaces()) return skip("needs root with the right to make namespaces");
  const std::string uid = manifest_value("runAsUser", "volumes:");
  const TempDir volume;
  // The kubelet does this for fsGroup.
  REQUIRE(::chown(volume.path().c_str(), 0, parse_integer<gid_t>(uid).value()) == 0);
  REQUIRE(::chmod(volume.path().c_str(), 02770) == 0);

  const Command prepare =
      root_image().enter(volume.path(), uid, manifest_words("command", "env:") + manifest_words("args", "env:"));
  Process first(prepare);
  Process second(prepare);
  const Result one = first.wait();
  const Result other = second.wait();
  CAPTURE(one, other);
  REQUIRE((one.ok() && other.ok()));
  CHECK(one.out + other.out == "made a checkpoint in /var/1/node-1\n");

  const Command restore = root_image().enter(volume.path(), uid, manifest_words("command", "ports:"));
  std::array replicas{Process(restore), Process(restore)};
  for (Process& replica : replicas) {
    REQUIRE(wait_until([&] {
      const pid_t pid = first_process(replica);
      return !replica.running() || !proc_status(pid, "Uid:").starts_with('0');
    }));
    CAPTURE(replica.err());
    REQUIRE(replica.running());
    const pid_t pid = first_process(replica);
    const Command request{.argv = {"nsenter", "--net", "--target", concat(pid), "busybox", "wget", "-q", "-Y", "off",
                                   "-O", "-", "http://127.0.0.1:8080/7"}};
    CHECK(wait_until([&] { return run(request).out == "served /7"; }));
    CHECK_THAT(read_file(concat("/proc/", pid, "/maps")), contains("checkpoint.image"));
    CHECK(proc_status(pid, "Uid:").starts_with(uid));
    CHECK(proc_status(pid, "CapPrm:") == "0000000000000000");
    CHECK(proc_status(pid, "NoNewPrivs:") == "1");
  }
  for (Process& replica : replicas) {
    REQUIRE(::kill(first_process(replica), SIGTERM) == 0);
    CHECK(replica.wait().exit_code() == 128 + SIGTERM);
  }
}

}  // namespace zygote::testing
