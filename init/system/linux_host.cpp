#include "init/system/linux_host.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/process/accounts.h"
#include "base/process/cgroup.h"
#include "base/process/compile_plan.h"
#include "base/process/process_tree.h"
#include "base/text.h"
#include "init/system/app_handle.h"
#include "init/system/java_service.h"
#include "init/system/memory_limit.h"
#include "init/system/program_service.h"
#include "init/system/system_commands.h"
#include "protocol/init/inherited.h"

namespace zygote::init {
namespace {

// As on Android, a service has the supplementary groups that it lists and no others, whatever /etc/group says.
Specialization with_identity(const ServiceSpec& service) {
  Specialization wanted = service.specialization;
  if (!service.user.empty()) wanted.uid = find_uid(service.user);
  for (const std::string& group : service.groups) {
    if (!wanted.gid) {
      wanted.gid = find_gid(group);
      continue;
    }
    if (!wanted.groups) wanted.groups.emplace();
    wanted.groups->push_back(find_gid(group));
  }
  // The kernel lets only root drop supplementary groups, so the services of an unprivileged init inherit init's groups.
  if (wanted.gid && !wanted.groups && ::geteuid() == 0) wanted.groups.emplace();
  apply_account(wanted);
  return wanted;
}

// Kills and reaps init's child processes, and returns whether there were any. It asks waitid() whether a pid is a child
// of init, because that answer is right even if /proc belongs to another pid namespace.
bool kill_children() {
  bool found = false;
  for (const pid_t pid : numbered_entries("/proc")) {
    siginfo_t ended{};
    if (::waitid(P_PID, static_cast<id_t>(pid), &ended, WEXITED | WNOHANG | WNOWAIT) < 0) continue;
    if (::kill(pid, SIGKILL) == 0 && TEMP_FAILURE_RETRY(::waitpid(pid, nullptr, 0)) > 0) found = true;
  }
  return found;
}

}  // namespace

LinuxHost::LinuxHost(EventLoop& loop, ServiceLogs& logs, std::string socket_directory, std::string cgroup_folder)
    : loop_(loop),
      logs_(logs),
      socket_directory_(std::move(socket_directory)),
      cgroup_folder_(std::move(cgroup_folder)),
      reaper_(loop, [this] { forget_empty_sessions(); }),
      start_notices_watch_(loop, start_notices_.read_end()) {
  check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt orphans");
  reaper_.on_orphan_end(std::bind_front(&LinuxHost::on_orphan_end, this));
  start_notices_watch_.on_readable([this] { read_start_notices(); });
}

// Init adopts the children of each process that it kills, so it repeats until none is left. As pid 1, init can skip
// this, because its exit or its reboot() ends every process.
LinuxHost::~LinuxHost() {
  services_.clear();
  while (::getpid() != 1 && kill_children()) {
  }
}

TimePoint LinuxHost::now() const { return std::chrono::steady_clock::now(); }

std::chrono::nanoseconds LinuxHost::since_boot() const {
  timespec time{};
  ::clock_gettime(CLOCK_BOOTTIME, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

pid_t LinuxHost::launch(const ServiceSpec& service, const PropertyLookup& lookup) {
  if (const std::string console = service.console.value_or(""); !console.empty() && !exists(console)) {
    throw MissingFile(concat("cannot open ", console), errno);
  }
  auto monitor = std::make_unique<ServiceMonitor>(loop_, logs_, socket_directory_, service);
  const UniqueFd output = monitor->take_output();
  const Provisions provisions{
      .output = output.get(), .notify_socket = monitor->notify_socket(), .start_notices = start_notices_.write_end()};
  const pid_t pid = service.zygote ? launch_java(service, *service.zygote, lookup, provisions)
                                   : launch_program(service, lookup, provisions);
  monitor->on_ready([this, pid] { events_.ready(pid); });
  if (!service.zygote) monitor->on_app_started(pid);
  services_.try_emplace(pid, reaper_, pid, std::bind_front(&LinuxHost::on_service_end, this, pid), std::move(monitor));
  return pid;
}

void LinuxHost::signal(const ServiceSpec& service, pid_t pid, int signal) {
  if (service.zygote) signal = signal_for_proxy(signal);
  if (signal == SIGKILL) return kill_processes(pid);
  // A process that was forked a moment ago has not called setsid() yet, so its process group does not exist.
  if (::kill(-pid, signal) < 0) ::kill(pid, signal);
}

void LinuxHost::release(const ServiceSpec& service) {
  std::erase_if(sockets_, [&](const auto& entry) { return entry.second.owner == service.name; });
  if (!cgroup_folder_.empty() && service.memory != MemorySpec{}) ::rmdir(cgroup_of(service).c_str());
}

void LinuxHost::run(SystemVerb verb, const Words& arguments) { run_system_command(verb, arguments); }

bool LinuxHost::exists(const std::string& path) const { return ::access(path.c_str(), F_OK) == 0; }

void LinuxHost::read_start_notices() {
  while (const std::optional<StartNotices::Notice> notice = start_notices_.take()) {
    const auto run = services_.find(notice->sender);
    if (run == services_.end()) continue;
    if (notice->app == 0) {
      events_.start_failed(notice->sender, notice->failure.data());
      continue;
    }
    if (notice->is_app_verified) {
      proxies_[notice->app] = notice->sender;
      watch_app(run->second, notice->app);
    }
    run->second.monitor->on_app_started(notice->app);
    events_.app_started(notice->sender, notice->app);
  }
}

// The app's session is ended as soon as the app ends. The proxy's end is too late for that: a zygote can reap the app
// and hold back its reply until an unrelated process has got the pid.
void LinuxHost::watch_app(Run& run, pid_t app) {
  if (UniqueFd pidfd = open_pidfd(app)) {
    run.app.emplace(loop_, app, std::move(pidfd)).end.on_readable([this, &run] { end_app(run); });
  } else if (errno == ESRCH) {
    end_session(app);
  }
}

void LinuxHost::end_app(Run& run) {
  if (!run.app) return;
  const pid_t app = run.app->pid;
  run.app.reset();
  end_session(app);
}

void LinuxHost::on_service_end(pid_t pid, const ProcessEnd& end) {
  // The pipe may still hold a notice from this process, and the supervisor must learn of the start before the end.
  read_start_notices();
  Run& run = services_.at(pid);
  end_app(run);
  std::erase_if(proxies_, [pid](const auto& entry) { return entry.second == pid; });
  end_session(pid);
  run.monitor->finish();
  const int wait_status = run.app_status.value_or(end.wait_status);
  services_.erase(pid);
  events_.exited(pid, wait_status);
}

// The kernel gives init the apps of a zygote that has ended, because init is a subreaper.
void LinuxHost::on_orphan_end(pid_t pid, const ProcessEnd& end) {
  read_start_notices();
  if (const auto proxy = proxies_.find(pid); proxy != proxies_.end()) {
    services_.at(proxy->second).app_status = end.wait_status;
  }
}

// The leader has usually been reaped, but the kernel does not reuse its pid while its session still has members. So it
// is safe to search for those members by that pid.
void LinuxHost::end_session(pid_t leader) {
  reaper_.reap_group(leader);
  if (!is_in_use(leader)) return;
  kill_processes(leader);
  leftover_sessions_.insert(leader);
}

void LinuxHost::forget_empty_sessions() {
  std::erase_if(leftover_sessions_, [this](pid_t session) { return !is_in_use(session); });
}

// Returns whether any process, process group or session has this id. F_SETOWN fails with ESRCH if none has, and asking
// it saves a search of /proc for a session's members. The call has no other effect on a descriptor without O_ASYNC.
bool LinuxHost::is_in_use(pid_t number) const {
  return ::fcntl(start_notices_.read_end(), F_SETOWN, number) == 0 || errno != ESRCH;
}

pid_t LinuxHost::launch_program(const ServiceSpec& service, const PropertyLookup& lookup, Provisions provisions) {
  require_program(service.command[0]);
  // The process holds a copy of init's memory until it calls exec(), so the service's user must not be able to trace it
  // before then.
  PlanResources resources{.is_traceable = false};
  if (service.memory != MemorySpec{}) {
    if (cgroup_folder_.empty()) throw Error("memcg options need zygote-init --cgroup FOLDER");
    resources.cgroup_folder = cgroup_of(service);
    std::filesystem::create_directory(resources.cgroup_folder);
    set_memory_limits(resources.cgroup_folder, cgroup_limits(service.memory, lookup));
  }
  Specialization wanted = with_identity(service);
  wanted.ambient_capabilities = wanted.bounding_capabilities = wanted.capabilities;
  const Plan plan = compile_plan(wanted, resources);
  provisions.sockets = sockets_of(service);
  return fork_service(service, provisions, [&](const Handover& handover) { exec_program(service, plan, handover); });
}

pid_t LinuxHost::launch_java(const ServiceSpec& service, const std::string& zygote, const PropertyLookup& lookup,
                             Provisions provisions) {
  Specialization wanted = with_identity(service);
  wanted.memory_bytes = memory_limit(service.memory, lookup);
  const bool is_path = zygote.find('/') != std::string::npos;
  ZygoteAddress address{is_path ? zygote : concat(socket_directory_, '/', zygote, kControlSocketSuffix)};
  for (const auto& [name, held] : sockets_) {
    if (held.socket->path() != address.socket) continue;
    if (!held.owners_user.empty()) address.user = find_uid(held.owners_user);
    address.init_adopts_its_apps = !held.owner_has_own_pids && AppHandle::is_supported();
  }
  provisions.sockets = sockets_of(service);
  return fork_service(service, provisions,
                      [&](const Handover& handover) { run_proxy(service, wanted, address, handover); });
}

void LinuxHost::kill_processes(pid_t leader) const {
  // A process either stays in its parent's session or starts a new one. So no descendant of this service is in the
  // session of another service, of init or of the kernel's threads, and the search can skip those processes. Without
  // this, ending N services would read N * N files in /proc. The apps of Java services descend from their zygote, and
  // are skipped so that they outlive it.
  const auto is_unrelated = [this, leader, own_session = ::getsid(0)](pid_t pid) {
    const pid_t session = ::getsid(pid);
    if (session == leader) return false;
    return session == 0 || session == own_session || services_.contains(session) || proxies_.contains(session) ||
           leftover_sessions_.contains(session);
  };
  // If /proc is missing or belongs to another pid namespace, init cannot find the service's descendants, and can kill
  // only its process group.
  if (link_target(AT_FDCWD, "/proc/self") == concat(::getpid()))
    return ProcessTree(leader, is_unrelated).kill().finish();
  ::kill(-leader, SIGKILL);
  ::kill(leader, SIGKILL);
}

std::vector<int> LinuxHost::sockets_of(const ServiceSpec& service) {
  std::vector<int> descriptors;
  for (const SocketSpec& spec : service.sockets) {
    if (!sockets_.contains(spec.name)) {
      sockets_.emplace(spec.name, HeldSocket{bind_init_socket(socket_directory_, spec), service.name, service.user,
                                             service.new_pid_namespace});
    }
    const HeldSocket& held = sockets_.at(spec.name);
    if (held.owner != service.name) throw Error(concat("service ", held.owner, " has the socket ", spec.name));
    // The service's previous run shared the socket's status flags with init, and may have left O_NONBLOCK set.
    check(::fcntl(held.socket->get(), F_SETFL, 0), held.socket->path());
    descriptors.push_back(held.socket->get());
  }
  return descriptors;
}

std::string LinuxHost::cgroup_of(const ServiceSpec& service) const { return concat(cgroup_folder_, '/', service.name); }

}  // namespace zygote::init
