#include "daemon/spawn/java_services.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/jdk/jdk.h"
#include "base/log/log.h"
#include "base/text.h"
#include "protocol/image/read_ahead.h"

namespace zygote {
namespace {

// The JVM writes its profile `learn_seconds` after it has booted.
constexpr std::chrono::seconds kTimeToWriteProfile{2};
// A service that keeps crashing must not keep the processor busy with a build that keeps failing.
constexpr std::chrono::minutes kPauseAfterFailedBuild{10};

std::string name_in_log(const SpawnRequest& request) {
  constexpr size_t kLongestName = 100;
  if (!request.nice_name.empty()) return request.nice_name;
  // An option's value may be a secret.
  const auto jar = std::ranges::find(request.java, "-jar");
  return request.java.end() - jar > 1 ? jar[1].substr(0, kLongestName) : "java";
}

}  // namespace

JavaServices::Service::Service(EventLoop& loop, std::shared_ptr<const Recipe> its_recipe)
    : recipe(std::move(its_recipe)), log(loop, name_in_log(recipe->launch.request)), learning(loop) {}

JavaServices::Builder::Builder(EventLoop& loop, std::shared_ptr<const Recipe> its_recipe)
    : recipe(std::move(its_recipe)), log(loop, name_in_log(recipe->launch.request)), deadline(loop) {}

JavaServices::~JavaServices() {
  if (builder_ && builder_->deadline.is_running()) builder_->child->end_with_descendants(SIGKILL);
}

// If the cache cannot be used, the service must still start. It then has zjava's folders, which are private too.
ServiceOrder JavaServices::order_for(const SpawnRequest& request) const {
  const Config& config = keeper_.config();
  ServiceOrder order{.java_home = find_jdk(config.java_home).home,
                     .learn_seconds = config.learn_seconds,
                     .name = request.nice_name,
                     .words = request.java};
  try {
    const uid_t account = request.specialization.uid.value_or(::geteuid());
    if (!config.cache.empty()) order.cache = prepare_cache_of_account(config.cache, account);
  } catch (const std::exception& error) {
    log::warning(concat(name_in_log(request), ": cannot use the cache: ", error.what()));
  }
  return order;
}

void JavaServices::start(AppId id, PendingApp& app, const Child::Events& events) {
  const SpawnRequest& request = app.admitted.request;
  const OwnedDescriptors& descriptors = app.admitted.descriptors;
  const auto recipe = std::make_shared<Recipe>();
  recipe->launch.request = request;
  recipe->launch.order = order_for(request);
  if (descriptors.directory) recipe->directory = duplicate(descriptors.directory->get());
  recipe->identity = concat(request.specialization.uid.value_or(::geteuid()), '\0', request.nice_name, '\0',
                            join(request.java, {"\0", 1}));
  Service& service = services_.try_emplace(id, loop_, recipe).first->second;
  app.child = start_service_process(loop_, reaper_, recipe->launch, app.preparation.plan.get(), descriptors,
                                    service.log, events);
  service.start = loop_.now();
  service.learning.start(std::chrono::seconds(recipe->launch.order.learn_seconds) + kTimeToWriteProfile,
                         [this, recipe] {
                           order_build({recipe, ServiceOrder::Task::kBuild});
                         });
}

void JavaServices::forget(AppId id, bool has_run) {
  const auto service = services_.extract(id);
  if (!service || !has_run) return;
  const bool was_brief = loop_.now() - service.mapped().start < kTimeOfStart;
  order_build({service.mapped().recipe, was_brief ? ServiceOrder::Task::kLearn : ServiceOrder::Task::kBuild});
}

void JavaServices::order_build(Build build) {
  const std::string& identity = build.recipe->identity;
  std::erase_if(failed_builds_,
                [this](const auto& failure) { return loop_.now() - failure.second > kPauseAfterFailedBuild; });
  const auto is_same = [&](const Build& other) { return other.recipe->identity == identity; };
  if (failed_builds_.contains(identity) || std::ranges::any_of(waiting_, is_same)) return;
  if (waiting_.size() < keeper_.config().max_queue) waiting_.push_back(std::move(build));
  start_next_build();
}

void JavaServices::start_next_build() {
  if (builder_ || waiting_.empty()) return;
  const Build build = std::move(waiting_.front());
  waiting_.pop_front();
  Builder& builder = builder_.emplace(loop_, build.recipe);
  ServiceLaunch launch = builder.recipe->launch;
  launch.order.task = build.task;
  launch.request.detach = launch.request.outlives_daemon = false;
  launch.request.timeout_ms.reset();
  launch.request.ignored_signals.clear();
  try {
    AdmittedRequest admitted{.request = launch.request, .builds_image = true};
    if (builder.recipe->directory) admitted.descriptors.directory = duplicate(builder.recipe->directory.get());
    builder.preparation = planner_.prepare(admitted, keeper_.config());
    const Child::Events events{.started = [this] { watch_started_builder(); },
                               .failed = [this](const ChildFailure& failure) { fail_build(failure.message); },
                               .exited =
                                   [this](const ProcessEnd& end) {
                                     if (WIFSIGNALED(end.wait_status)) return fail_build("it " + end.describe());
                                     end_build(end.wait_status == 0);
                                   }};
    builder.child = start_service_process(loop_, reaper_, std::move(launch), builder.preparation.plan.get(),
                                          admitted.descriptors, builder.log, events);
  } catch (const Error& error) {
    fail_build(error.what());
  }
}

// The service's account can stop its builder or hold its lock, and must not keep the other services waiting for ever.
void JavaServices::watch_started_builder() {
  builder_->child->kill_descendants_on_exit();
  const uint32_t timeout = keeper_.config().build_timeout;
  builder_->deadline.start(std::chrono::seconds(timeout), [this, timeout] {
    builder_->child->end_with_descendants(SIGKILL);
    fail_build(concat("it did not finish within ", timeout, " seconds (build_timeout)"));
  });
}

void JavaServices::fail_build(std::string_view reason) {
  log::warning(concat(name_in_log(builder_->recipe->launch.request), ": its builder has failed: ", reason));
  end_build(false);
}

void JavaServices::end_build(bool has_succeeded) {
  if (!has_succeeded) failed_builds_[builder_->recipe->identity] = loop_.now();
  planner_.retire(std::move(builder_->preparation.cgroup));
  builder_.reset();
  start_next_build();
}

}  // namespace zygote
