#include "daemon/server/status_reporter.h"

#include <unistd.h>

#include <set>

#include "base/process/procfs.h"

namespace zygote {
namespace {

Reply status_with_memory(StatusReply status) {
  std::vector<int> pids = status.spares;
  pids.push_back(status.pid);
  if (status.template_pid != 0) pids.push_back(status.template_pid);
  for (const pid_t pid : pids) status.memory_kb += memory_use(pid).proportional_kb;
  return status;
}

std::vector<AppInfo> apps_with_memory(std::vector<AppInfo> apps) {
  for (AppInfo& app : apps) {
    const MemoryUse memory = memory_use(app.pid);
    app.private_kb = memory.private_kb;
    app.shared_kb = memory.shared_kb;
  }
  return apps;
}

}  // namespace

std::string StatusReporter::state() const {
  if (reloader_.is_reading()) return "booting";
  if (keeper_.has_failed()) return "failed";
  if (keeper_.boots() == 0) return "ready";  // It boots its template on demand.
  return keeper_.is_booting() || keeper_.serving() == nullptr ? "booting" : "ready";
}

PendingCall StatusReporter::status(OnReport then) {
  StatusReply status{.pid = ::getpid(),
                     .state = state(),
                     .last_error = keeper_.last_error(),
                     .java_home = keeper_.config().java_home.value_or(""),
                     .class_path = keeper_.config().class_path,
                     .vm_options = keeper_.config().vm_options,
                     .template_boots = keeper_.boots(),
                     .spares = spawner_.spare_pids(),
                     .apps = spawner_.app_count(),
                     .hits = spawner_.hits()};
  if (const Template* serving = keeper_.serving()) {
    status.java_home = serving->resolved().spec.java_home;
    status.template_pid = serving->pid();
    status.preloaded_classes = serving->preloaded_classes();
  }
  return worker_.run<Reply>(std::bind_front(status_with_memory, std::move(status)),
                            [then = std::move(then)](std::future<Reply> reply) { then(reply.get()); });
}

PendingCall StatusReporter::list_apps(const Spawner::Visibility& is_visible, OnReport then) {
  // If an app has ended meanwhile, the kernel may have given its pid to another user's process.
  const auto report_survivors = [this, is_visible, then = std::move(then)](std::future<std::vector<AppInfo>> measured) {
    std::set<pid_t> running;
    for (const AppInfo& app : spawner_.list(is_visible)) running.insert(app.pid);
    PsReply reply{measured.get()};
    std::erase_if(reply.apps, [&running](const AppInfo& app) { return !running.contains(app.pid); });
    then(reply);
  };
  return worker_.run<std::vector<AppInfo>>(std::bind_front(apps_with_memory, spawner_.list(is_visible)),
                                           report_survivors);
}

}  // namespace zygote
