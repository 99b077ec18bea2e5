#pragma once

#include <sys/types.h>

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "base/event/event_loop.h"
#include "base/process/process_tree.h"
#include "base/process/wait_status.h"

namespace zygote {

// Reaps every child of this process, whether it has an OwnedProcess or not. The kernel does not reuse a child's pid
// until the child has been reaped, so the reaper leaves a child unreaped while it is still searching for that child's
// descendants.
class Reaper {
 public:
  // `after_reaping` is called whenever the reaper has dealt with the children that have ended.
  explicit Reaper(
      EventLoop& loop, Callback after_reaping = [] {});
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  // Delivers the signals that are still queued, and waits until the children that were killed are gone.
  ~Reaper();

  // Reaps the members of a process group that have ended, without waiting for their SIGCHLD.
  void reap_group(pid_t group);
  // Sets a callback for the ends of children that have no OwnedProcess, such as the orphans that a subreaper adopts.
  void on_orphan_end(std::function<void(pid_t, const ProcessEnd&)> callback) { on_orphan_end_ = std::move(callback); }
  // Whether some signal has not been sent yet.
  [[nodiscard]] bool is_busy() const { return work_timer_.is_running(); }

 private:
  friend class OwnedProcess;

  // A child whose signals must reach its descendants too.
  struct Family {
    Family(pid_t child, std::function<bool(pid_t)> is_unrelated) : tree(child, std::move(is_unrelated)) {}

    ProcessTree tree;
    std::deque<Steps> work;  // searches and signals, in the order in which they were asked for
    bool dies_with_child = false;
    bool is_noting_members = false;
    bool is_killed = false;
    bool has_exited = false;
  };

  Family& family_of(pid_t child);
  [[nodiscard]] bool has_work_for(pid_t child) const;
  void add_work(pid_t child, Steps steps);
  [[nodiscard]] bool accepts_work(pid_t child);
  static Steps note_members(Family& family);
  void kill_family(pid_t child);
  void continue_work();
  void reap();
  bool try_to_reap(pid_t child);

  std::map<pid_t, std::function<void(const ProcessEnd&)>> owners_;
  std::set<pid_t> killed_;
  std::map<pid_t, Family> families_;
  Timer work_timer_;
  Callback after_reaping_;
  std::function<void(pid_t, const ProcessEnd&)> on_orphan_end_;
};

// A child process, which is killed when this object is destroyed.
class OwnedProcess {
 public:
  // Throws Error if the process has already been reaped. The callback may destroy this object.
  OwnedProcess(Reaper& reaper, pid_t pid, std::function<void(const ProcessEnd&)> on_end);
  OwnedProcess(const OwnedProcess&) = delete;
  OwnedProcess& operator=(const OwnedProcess&) = delete;
  ~OwnedProcess();

  [[nodiscard]] pid_t pid() const { return pid_; }

  // These functions take effect in the order of the calls, and do nothing once the process has been reaped. On a
  // machine with many processes, those that search /proc finish in later turns of the event loop. Killing the process
  // does not wait for its turn.
  void signal(int number) const;
  void signal_group(int number) const;
  // Signals only those members of the group that `user` could signal.
  void signal_group_as(uid_t user, int number) const;
  void kill_tree() const;
  void kill_tree_on_exit() const;
  // Like kill_tree_on_exit(), but also notes which descendants the process has now. They are killed too, even if the
  // process's exit gives them a new parent and so cuts their link to it.
  void kill_present_tree_on_exit() const;

  // Lets the process outlive this object.
  void disown() { kills_ = false; }

 private:
  void send(pid_t target, int number) const;

  Reaper& reaper_;
  pid_t pid_;
  bool is_reaped_ = false;
  bool kills_ = true;
};

}  // namespace zygote
