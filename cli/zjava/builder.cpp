#include "cli/zjava/builder.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <functional>
#include <thread>

#include "base/files.h"
#include "base/process/procfs.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "cli/zjava/argument_files.h"
#include "cli/zjava/folders.h"
#include "cli/zjava/headroom.h"
#include "cli/zjava/inventory.h"
#include "protocol/profile.h"

namespace zygote {
namespace {

using namespace std::chrono_literals;

constexpr int kMostWaitingBuilders = 8;
// A program that runs for longer gets an image without waiting for its classes.
constexpr std::chrono::seconds kLongestWaitForCaller = 30s;

// Passes a text to the programs that we start in an inherited memory file, instead of on their command line. Every user
// can read a command line, and an option may hold a secret that java would have got from a file or a variable. Linux
// also limits one argument to 128 KB, and a class path can be longer.
class PrivateText {
 public:
  explicit PrivateText(std::string_view text) {
    write_all(file_.get(), text);
    ::fcntl(file_.get(), F_SETFD, 0);
  }
  [[nodiscard]] std::string path() const { return concat("/proc/self/fd/", file_.get()); }

 private:
  UniqueFd file_ = memory_file("options");
};

pid_t spawn_program(const std::vector<std::string>& words, const std::vector<std::string>& environment) {
  pid_t pid = 0;
  const int error =
      ::posix_spawn(&pid, words[0].c_str(), nullptr, nullptr, c_strings(words).data(), c_strings(environment).data());
  if (error != 0) throw SystemError(concat("cannot run ", words[0]), error);
  return pid;
}

// A profile is only a cache. If the template would refuse it, it is deleted and then learned again.
void discard_unusable_profile(const std::string& path) {
  try {
    forget_changed_loaders(path);
  } catch (const Error&) {
    static_cast<void>(std::remove(path.c_str()));
  }
}

// A builder that has been told to stop leaves no refusal.
struct BuildStopped : std::exception {};

class Builder {
 public:
  // `ticket` is the locked BuildFolder::waiting_lock() of a builder in the background, or else -1.
  Builder(const BuildJob& job, BuildFolder folder, int ticket)
      : job_(job), folder_(std::move(folder)), ticket_(ticket) {}

  // The ticket is removed by `zygotectl stop --all`, by build_now(), or along with its folder.
  void wait_until(const std::function<bool()>& is_done) const {
    for (; !is_done(); std::this_thread::sleep_for(10ms)) {
      struct stat ticket {};
      if (::fstat(ticket_, &ticket) == 0 && ticket.st_nlink == 0) throw BuildStopped();
    }
  }

  [[nodiscard]] UniqueFd wait_for_lock(const std::string& path) const {
    open_own_file(path, O_RDONLY | O_CREAT);
    UniqueFd lock;
    wait_until([&] { return static_cast<bool>(lock = lock_file(path, LOCK_EX | LOCK_NB)); });
    return lock;
  }

  [[nodiscard]] std::optional<ImageSummary> fitting_image() const {
    try {
      return job_.cache.find(job_.key.name, job_.requested.conditions, ImageCache::Proof::kContents)
          .image.tables.summary;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] bool has_good_image() const {
    const std::optional<ImageSummary> image = fitting_image();
    return image && !is_due_for_rebuild(*image, profile_path(job_.key.profile));
  }

  void build() const {
    const UniqueFd log = open_own_file(folder_.log(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
    ::dup2(log.get(), STDOUT_FILENO);
    ::dup2(log.get(), STDERR_FILENO);
    check_silent_boot();
    const std::string profile = profile_path(job_.key.profile);
    discard_unusable_profile(profile);
    const PrivateText config(daemon_settings(job_.requested, job_.key.jar_count, job_.boot_limit));
    std::vector<std::string> words{installed_file("bin/zygoted"), "--build-image", "--learn", "--no-platform"};
    const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
    add("--cache", job_.cache.own_folder().value());
    add("--image-key", job_.key.name);
    add("--java-home", job_.requested.jdk.home);
    add("--profile", profile);
    add("--config", config.path());
    if (job_.requested.is_for_javac) words.emplace_back("--javac");
    if (!succeeds(words)) throw Error("its image could not be built: " + logged());
  }

 private:
  [[nodiscard]] std::string logged() const { return std::string(trim(read_file(folder_.log()))); }

  [[nodiscard]] bool succeeds(const std::vector<std::string>& words) const {
    const pid_t program = spawn_program(words, job_.requested.environment);
    int status = 0;
    try {
      wait_until([&] { return ::waitpid(program, &status, WNOHANG) != 0; });
    } catch (const BuildStopped&) {
      ::kill(program, SIGTERM);
      ::waitpid(program, nullptr, 0);
      throw;
    }
    return status == 0;
  }

  // A VM may print warnings about its options, the locale or the machine while it boots. An app does not boot, so its
  // caller would never see them. This therefore boots the real java once, and throws Error if it prints anything or
  // fails.
  void check_silent_boot() const {
    const PrivateText options(join_argument_file(job_.requested.vm_options));
    const char* const any_main_class = "sun.security.tools.keytool.Main";
    const bool has_started = succeeds({job_.requested.jdk.java(), "@" + options.path(), "--dry-run", any_main_class});
    if (const std::string output = logged(); !output.empty()) throw Error("as it starts, java says: " + output);
    if (!has_started) throw Error("java does not start with these options and limits");
  }

  const BuildJob& job_;
  BuildFolder folder_;
  int ticket_;
};

// Detaches this process from the caller. Afterwards its only descriptors are /dev/null as stdio, and the locks.
void leave_caller(std::span<UniqueFd> locks) {
  ::setsid();
  check(::chdir("/"), "cannot change to /");
  ::umask(077);
  raise_descriptor_limit();
  for (int signal = 1; signal < NSIG; ++signal) static_cast<void>(std::signal(signal, SIG_DFL));
  // The builder inherits the caller's limit on file size. If one of its files reaches that limit, SIGXFSZ must not kill
  // it.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  unblock_all_signals();
  for (UniqueFd& lock : locks) lock.reset(::fcntl(lock.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  for (const int descriptor : numbered_entries("/proc/self/fd")) {
    if (std::ranges::count(locks, descriptor, &UniqueFd::get) == 0) ::close(descriptor);
  }
  for (int stdio = STDIN_FILENO; stdio <= STDERR_FILENO; ++stdio) check(::open("/dev/null", O_RDWR), "cannot open");
}

// Runs `work` in a child that has left the caller, and waits for that child. If it fails, the folder gets the reason.
void run_detached(const BuildFolder& folder, std::span<UniqueFd> locks, const std::function<void()>& work) {
  const pid_t child = check(::fork(), "cannot fork");
  if (child != 0) return static_cast<void>(TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0)));
  try {
    leave_caller(locks);
    work();
  } catch (const BuildStopped&) {
    ::_exit(0);
  } catch (const std::exception& error) {
    folder.refuse(error.what());
  }
  ::_exit(0);
}

// Where the kernel schedules by session (autogroup), a nice value counts only within the session, which has its own.
void lower_priority() {
  constexpr std::string_view kNicest = "19";
  ::setpriority(PRIO_PROCESS, 0, PRIO_MAX - 1);
  const UniqueFd session(::open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t written = ::write(session.get(), kNicest.data(), kNicest.size());
}

UniqueFd take_place_in_queue(const Folders& folders) {
  for (int place = 0; place < kMostWaitingBuilders; ++place) {
    if (UniqueFd lock = lock_file(concat(folders.run(), "/queue-", place, ".lock"), LOCK_EX | LOCK_NB)) return lock;
  }
  return {};
}

BuildFolder prepare_folder(const BuildJob& job, const Folders& folders) {
  check_room_for_builder();
  if (!job.cache.own_folder()) throw Error("no folder for images can be written");
  BuildFolder folder = folders.of_build(job.key.name);
  make_private_folder(folder.path());
  return folder;
}

// Only one builder works in the background at a time, so that a burst of new commands does not fill the memory.
void work_in_background(const BuildJob& job, const Folders& folders, const BuildFolder& folder, int ticket,
                        pid_t caller) {
  lower_priority();
  const Builder builder(job, folder, ticket);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForCaller;
  if (builder.has_good_image()) return;
  builder.wait_until([&] { return has_process_ended(caller) || std::chrono::steady_clock::now() > deadline; });
  const UniqueFd turn = builder.wait_for_lock(folders.run() + "/background.lock");
  const UniqueFd working = builder.wait_for_lock(folder.working_lock());
  if (builder.has_good_image()) return;
  builder.build();
  trim_cache(job.cache, job.settings);
  if (!builder.fitting_image())
    throw Error("the cache is full of images that are used more, or its files keep changing");
}

}  // namespace

void build_in_background(const BuildJob& job) {
  const Folders folders;
  const BuildFolder folder = prepare_folder(job, folders);
  if (const std::optional<std::string> refusal = folder.recent_refusal()) throw Error(*refusal);
  if (adopts_orphans()) return;
  std::array locks{lock_file(folder.waiting_lock(), LOCK_EX | LOCK_NB), take_place_in_queue(folders)};
  if (!locks[0] || !locks[1]) return;
  // A grandchild does the work, and the child exits at once. The program must not find that it has a child.
  run_detached(folder, locks, [&, caller = ::getpid()] {
    if (check(::fork(), "cannot fork") == 0) work_in_background(job, folders, folder, locks[0].get(), caller);
  });
}

void build_now(const BuildJob& job) {
  const BuildFolder folder = prepare_folder(job, Folders());
  // On a busy machine, a builder with a low priority could keep us waiting for minutes.
  ::unlink(folder.waiting_lock().c_str());
  const UniqueFd working = lock_file(folder.working_lock(), LOCK_EX);
  static_cast<void>(std::remove(folder.refusal_file().c_str()));
  run_detached(folder, {}, [&] {
    const Builder builder(job, folder, -1);
    if (!builder.fitting_image()) builder.build();
  });
  if (const std::optional<std::string> refusal = folder.recent_refusal()) throw Error(*refusal);
}

bool build_if_due(const BuildJob& job) {
  const BuildFolder folder = prepare_folder(job, Folders());
  const UniqueFd working = lock_file(folder.working_lock(), LOCK_EX);
  const Builder builder(job, folder, -1);
  if (builder.has_good_image()) return false;
  lower_priority();
  ::umask(077);
  builder.build();
  trim_cache(job.cache, job.settings);
  return true;
}

bool is_due_for_rebuild(const ImageSummary& image, const std::string& profile) {
  const auto profile_bytes = static_cast<uint64_t>(FileStamp{.path = profile}.now().size);
  const std::chrono::seconds age(std::time(nullptr) - image.built_at);
  return age > std::chrono::weeks(1) || is_worth_a_boot(image.profile_bytes, profile_bytes);
}

}  // namespace zygote
