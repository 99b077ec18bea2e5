#include "base/event/reaper.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <optional>
#include <vector>

#include "base/error.h"

namespace zygote {
namespace {

// Each step reads one process in /proc, which takes about ten microseconds. This many steps are taken before the event
// loop gets to handle other events.
constexpr size_t kStepsPerTurn = 256;

// Looks for a child that has exited, and leaves it unreaped.
std::optional<pid_t> find_exited(idtype_t kind, pid_t pid) {
  siginfo_t exited{};
  ::waitid(kind, static_cast<id_t>(pid), &exited, WEXITED | WNOHANG | WNOWAIT);
  return exited.si_pid != 0 ? std::optional(exited.si_pid) : std::nullopt;
}

void take_steps(std::deque<Steps>& work, size_t count) {
  for (; count > 0 && !work.empty(); --count) {
    if (!work.front().take_step()) work.pop_front();
  }
}

Steps send_later(pid_t target, int signal) {
  ::kill(target, signal);
  co_return;
}

}  // namespace

Reaper::Reaper(EventLoop& loop, Callback after_reaping) : work_timer_(loop), after_reaping_(std::move(after_reaping)) {
  loop.on_signals({SIGCHLD}, [this](int /*signal*/) { reap(); });
}

Reaper::~Reaper() {
  for (auto& [child, family] : families_) take_steps(family.work, SIZE_MAX);
  for (const pid_t pid : killed_) TEMP_FAILURE_RETRY(::waitpid(pid, nullptr, 0));
}

Reaper::Family& Reaper::family_of(pid_t child) {
  // A process stays in its parent's session or starts a new one. So no descendant of this child is in the session of
  // another child, or in the kernel's, and the search need not read those processes.
  const auto is_unrelated = [this, child](pid_t pid) {
    const pid_t session = ::getsid(pid);
    return session != child && (session == 0 || owners_.contains(session));
  };
  return families_.try_emplace(child, child, is_unrelated).first->second;
}

// A client can ask for signals faster than we can search /proc. So we drop new ones once too many are queued, as the
// kernel does with repeated signals. We also drop those for a child that is dead or dying, or the client could keep it
// from ever being reaped.
bool Reaper::accepts_work(pid_t child) {
  constexpr size_t kMostQueued = 16;
  const Family& family = family_of(child);
  return !family.is_killed && !family.has_exited && family.work.size() < kMostQueued;
}

Steps Reaper::note_members(Family& family) {
  for (Steps search = family.tree.note_members(); search.take_step();) co_await Steps::kPause;
  family.is_noting_members = false;
}

bool Reaper::has_work_for(pid_t child) const {
  const auto found = families_.find(child);
  return found != families_.end() && !found->second.work.empty();
}

void Reaper::add_work(pid_t child, Steps steps) {
  std::deque<Steps>& work = family_of(child).work;
  work.push_back(std::move(steps));
  if (work_timer_.is_running()) return;
  // The timer is started even if the steps below finish the work. While it runs, further calls only queue their work,
  // so a caller that signals many children holds up the event loop for only one batch of steps.
  work_timer_.start({}, [this] { continue_work(); });
  take_steps(work, kStepsPerTurn);
}

void Reaper::kill_family(pid_t child) {
  Family& family = family_of(child);
  if (std::exchange(family.is_killed, true)) return;
  family.work.clear();
  add_work(child, family.tree.kill());
}

void Reaper::continue_work() {
  const auto busy = static_cast<size_t>(
      std::ranges::count_if(families_, [](const auto& entry) { return !entry.second.work.empty(); }));
  if (busy == 0) return;
  work_timer_.start({}, [this] { continue_work(); });
  for (auto& [child, family] : families_) take_steps(family.work, std::max<size_t>(kStepsPerTurn / busy, 1));
  reap();
}

void Reaper::reap() {
  std::optional<pid_t> exited;
  while ((exited = find_exited(P_ALL, 0)) && try_to_reap(*exited)) {
  }
  if (exited) {
    // waitid(P_ALL) keeps returning the child that we cannot reap yet, so we must ask about each other child by its
    // pid.
    std::vector<pid_t> others(killed_.begin(), killed_.end());
    for (const auto& [child, owner] : owners_) others.push_back(child);
    for (const pid_t child : others) {
      if (find_exited(P_PID, child)) try_to_reap(child);
    }
  }
  after_reaping_();
}

void Reaper::reap_group(pid_t group) {
  std::optional<pid_t> exited;
  while ((exited = find_exited(P_PGID, group)) && try_to_reap(*exited)) {
  }
}

bool Reaper::try_to_reap(pid_t child) {
  if (const auto found = families_.find(child); found != families_.end()) {
    found->second.has_exited = true;
    if (found->second.dies_with_child) kill_family(child);
    if (has_work_for(child)) return false;
    families_.erase(found);
  }
  ProcessEnd end;
  ::wait4(child, &end.wait_status, WNOHANG, &end.usage);
  killed_.erase(child);
  if (auto owner = owners_.extract(child)) {
    owner.mapped()(end);
  } else if (on_orphan_end_) {
    on_orphan_end_(child, end);
  }
  return true;
}

OwnedProcess::OwnedProcess(Reaper& reaper, pid_t pid, std::function<void(const ProcessEnd&)> on_end)
    : reaper_(reaper), pid_(pid) {
  siginfo_t ignored{};
  check(::waitid(P_PID, static_cast<id_t>(pid), &ignored, WEXITED | WNOHANG | WNOWAIT), "the process died at once");
  reaper.owners_[pid] = [this, on_end = std::move(on_end)](const ProcessEnd& end) {
    is_reaped_ = true;
    on_end(end);
  };
}

OwnedProcess::~OwnedProcess() {
  if (is_reaped_) return;
  reaper_.owners_.erase(pid_);
  if (!kills_) return;
  signal(SIGKILL);
  reaper_.killed_.insert(pid_);
}

void OwnedProcess::send(pid_t target, int number) const {
  if (is_reaped_) return;
  if (!reaper_.has_work_for(pid_)) {
    ::kill(target, number);
  } else if (number == SIGKILL) {
    // If the whole tree is being killed, the process must outlive the search, because it links its children to the
    // tree.
    if (!reaper_.family_of(pid_).is_killed) ::kill(target, number);
  } else if (reaper_.accepts_work(pid_)) {
    reaper_.add_work(pid_, send_later(target, number));
  }
}

void OwnedProcess::signal(int number) const { send(pid_, number); }

void OwnedProcess::signal_group(int number) const { send(-pid_, number); }

void OwnedProcess::signal_group_as(uid_t user, int number) const {
  if (is_reaped_) return;
  if (reaper_.accepts_work(pid_)) {
    reaper_.add_work(pid_, zygote::signal_group_as(user, pid_, number));
  } else if (number == SIGKILL) {
    kill_tree();
  }
}

void OwnedProcess::kill_tree() const {
  if (!is_reaped_) reaper_.kill_family(pid_);
}

void OwnedProcess::kill_tree_on_exit() const {
  if (!is_reaped_) reaper_.family_of(pid_).dies_with_child = true;
}

void OwnedProcess::kill_present_tree_on_exit() const {
  kill_tree_on_exit();
  if (is_reaped_ || !reaper_.accepts_work(pid_)) return;
  Reaper::Family& family = reaper_.family_of(pid_);
  if (!std::exchange(family.is_noting_members, true)) reaper_.add_work(pid_, Reaper::note_members(family));
}

}  // namespace zygote
