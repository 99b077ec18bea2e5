#pragma once

#include <memory>
#include <string>

#include "base/event/event_loop.h"
#include "base/event/reaper.h"
#include "base/process/plan.h"
#include "daemon/template/child.h"
#include "protocol/request_descriptors.h"
#include "protocol/template/service_order.h"

namespace zygote {

// Copies the lines that one zygote-service sends to the daemon's log.
class ServiceLog {
 public:
  ServiceLog(EventLoop& loop, std::string name);
  ServiceLog(const ServiceLog&) = delete;
  ServiceLog& operator=(const ServiceLog&) = delete;
  ~ServiceLog() { read_lines(); }

  UniqueFd take_write_end() { return std::move(write_end_); }

 private:
  void read_lines();

  std::string name_;
  UniqueFd read_end_;
  UniqueFd write_end_;
  std::optional<Watch> watch_;
  unsigned lines_left_ = 64;  // The service's account can take over the sender, and must not fill the log.
};

// A java command with all that is needed to start zygote-service for it.
struct ServiceLaunch {
  SpawnRequest request;
  ServiceOrder order;
};

// Starts a process that applies the plan, takes the request's descriptors and environment, and executes zygote-service.
// Throws Error.
std::unique_ptr<Child> start_service_process(EventLoop& loop, Reaper& reaper, ServiceLaunch launch, const Plan* plan,
                                             const OwnedDescriptors& descriptors, ServiceLog& log,
                                             const Child::Events& events);

// Returns the folder in `cache` that only this account can use, and creates it if need be. Throws Error.
std::string prepare_cache_of_account(const std::string& cache, uid_t account);

}  // namespace zygote
