#pragma once

// Templates and children that do nothing until a test tells them to. Each fake shares its state with the test, so the
// test can still look at a process that the daemon has destroyed.

#include <sys/wait.h>

#include <cerrno>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "daemon/template/template_host.h"
#include "tests/unit/fake_clock.h"

namespace zygote::testing {

struct ChildState {
  // A callback may destroy the child along with its events, so these call copies.
  void start() const { Child::Events(events).started(); }
  void fail(const ChildFailure& failure) const { Child::Events(events).failed(failure); }
  void exit(int status) const { Child::Events(events).exited({.wait_status = W_EXITCODE(status, 0)}); }
  void die(int signal) const { Child::Events(events).exited({.wait_status = signal}); }

  pid_t pid = 0;
  Plan plan;
  Child::Events events;
  std::optional<ChildRequest> request;
  std::vector<std::string> calls;  // such as "signal 15"
  bool is_destroyed = false;
};

class FakeChild final : public Child {
 public:
  explicit FakeChild(std::shared_ptr<ChildState> state) : state_(std::move(state)) {}
  FakeChild(const FakeChild&) = delete;
  FakeChild& operator=(const FakeChild&) = delete;
  ~FakeChild() override {
    state_->is_destroyed = true;
    state_->events = {};
  }

  void assign(const ChildRequest& request, std::span<const int> /*descriptors*/, Events events) override {
    state_->request = request;
    state_->events = std::move(events);
  }
  void share_working_set(std::string_view /*purpose*/, const UniqueFd& /*file*/) override {}
  void pause() override { state_->calls.emplace_back("pause"); }
  [[nodiscard]] bool is_thawed() const override { return true; }
  [[nodiscard]] pid_t pid() const override { return state_->pid; }
  void signal(int number) override { state_->calls.push_back(concat("signal ", number)); }
  void signal_group(int number, std::optional<uid_t> as_user) override {
    state_->calls.push_back(concat("group ", number, as_user ? concat(" as ", *as_user) : ""));
  }
  void end_with_descendants(int number) override { state_->calls.push_back(concat("end ", number)); }
  void kill_descendants_on_exit() override { state_->calls.emplace_back("contain"); }
  void proceed() override { state_->calls.emplace_back("proceed"); }
  void disown() override { state_->calls.emplace_back("disown"); }

 private:
  std::shared_ptr<ChildState> state_;
};

struct TemplateState {
  void become_ready() const { Template::Events(events).ready(); }
  void end(const std::string& reason) const { Template::Events(events).ended(reason); }

  pid_t pid = 0;
  ResolvedTemplate resolved;
  Template::Events events;
  std::vector<std::shared_ptr<ChildState>> children;
  std::optional<std::string> changed_input;
  unsigned freshness_checks = 0;
  bool is_backlogged = false;
  Callback caught_up;
  OnResult<std::string> on_saved;
  bool has_closed_its_socket = false;
  bool is_killed = false;
  bool is_destroyed = false;
};

class FakeTemplate final : public Template {
 public:
  explicit FakeTemplate(std::shared_ptr<TemplateState> state) : state_(std::move(state)) {}
  FakeTemplate(const FakeTemplate&) = delete;
  FakeTemplate& operator=(const FakeTemplate&) = delete;
  ~FakeTemplate() override {
    state_->is_destroyed = true;
    state_->events = {};
  }

  void set_events(Events events) override { state_->events = std::move(events); }
  std::unique_ptr<Child> fork(const Plan& plan, Child::Events events) override {
    if (state_->has_closed_its_socket) throw SystemError("cannot send", EPIPE);
    const pid_t pid = state_->pid + 1 + static_cast<pid_t>(state_->children.size());
    return std::make_unique<FakeChild>(state_->children.emplace_back(
        std::make_shared<ChildState>(ChildState{.pid = pid, .plan = plan, .events = std::move(events)})));
  }
  bool is_backlogged(Callback caught_up) override {
    state_->caught_up = std::move(caught_up);
    return state_->is_backlogged;
  }
  [[nodiscard]] PendingCall save(OnResult<std::string> then) override {
    state_->on_saved = std::move(then);
    return {};
  }
  void kill() override { state_->is_killed = true; }
  [[nodiscard]] std::optional<std::string> changed_input() const override {
    ++state_->freshness_checks;
    return state_->changed_input;
  }
  [[nodiscard]] const ResolvedTemplate& resolved() const override { return state_->resolved; }
  [[nodiscard]] pid_t pid() const override { return state_->pid; }
  [[nodiscard]] uint64_t preloaded_classes() const override { return 0; }

 private:
  std::shared_ptr<TemplateState> state_;
};

class FakeTemplateHost final : public TemplateHost {
 public:
  [[nodiscard]] Scheduler& scheduler() override { return clock; }

  [[nodiscard]] PendingCall resolve(const Config& config, OnResult<ResolvedTemplate> then) override {
    return clock.call_after(resolving_takes, [this, config, then = std::move(then)] {
      std::packaged_task<ResolvedTemplate()> task([&] { return resolve_without_files(config); });
      task();
      then(task.get_future());
    });
  }

  std::unique_ptr<Template> boot(ResolvedTemplate resolved, Template::Events events) override {
    const auto pid = static_cast<pid_t>(1000 * (templates.size() + 1));
    return std::make_unique<FakeTemplate>(templates.emplace_back(std::make_shared<TemplateState>(
        TemplateState{.pid = pid, .resolved = std::move(resolved), .events = std::move(events)})));
  }

  [[nodiscard]] bool is_current(const FileStamp& stamp) const override { return !changed_files.contains(stamp.path); }
  [[nodiscard]] uint64_t file_size(const std::string& /*path*/) const override { return profile_size; }

  // Lets a boot that is due begin, and returns the template that was started last.
  TemplateState& newest() {
    clock.advance({});
    return *templates.at(templates.size() - 1);
  }

  FakeClock clock;
  std::vector<std::shared_ptr<TemplateState>> templates;
  std::chrono::milliseconds resolving_takes{};
  std::set<std::string> changed_files;
  uint64_t profile_size = 0;
  std::shared_ptr<VerifiedImage> image;  // what a cache holds

 private:
  [[nodiscard]] ResolvedTemplate resolve_without_files(const Config& config) const {
    if (config.java_home == "missing") throw Error("there is no JDK");
    ResolvedTemplate resolved{.spec = {.vm_options = config.vm_options, .class_path = config.class_path}};
    if (!config.profile.empty()) resolved.spec.profile = {.path = config.profile, .is_learned = config.learn};
    if (!config.warm_up.empty()) resolved.spec.kind = WarmTemplate{.command = {config.warm_up}};
    if (config.is_stand_in) resolved.spec.kind = StandInTemplate{};
    for (const std::string& entry : config.class_path) resolved.inputs.push_back({.path = entry});
    if (!config.cache.empty()) resolved.cache = {.found = config.ignores_image ? nullptr : image};
    return resolved;
  }
};

}  // namespace zygote::testing
