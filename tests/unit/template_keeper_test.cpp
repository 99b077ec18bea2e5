#include "daemon/template/template_keeper.h"

#include "cli/zjava/settings.h"
#include "tests/support/test.h"
#include "tests/unit/fake_template_host.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;

struct KeeperRig {
  explicit KeeperRig(Config config = {.class_path = {"app.jar"}})
      : keeper(host, std::move(config),
               {.changed = [] {}, .failed = [this](const std::string& reason) { failures.push_back(reason); }}) {
    keeper.start();
  }

  TemplateState& finish_boot() {
    TemplateState& booted = host.newest();
    booted.become_ready();
    return booted;
  }
  void reload(Config config) {
    keeper.reload(std::move(config),
                  [this](const std::optional<std::string>& failure) { reloads.push_back(failure.value_or("ok")); });
  }
  [[nodiscard]] pid_t serving_pid() const { return keeper.serving() != nullptr ? keeper.serving()->pid() : 0; }

  FakeTemplateHost host;
  std::vector<std::string> failures;
  std::vector<std::string> reloads;
  TemplateKeeper keeper;
};

TEST_CASE("a request gets the template only if it began to boot, or was checked, after the request arrived") {
  const Moment before_boot = next_moment();
  KeeperRig rig;
  const Moment during_boot = next_moment();
  CHECK(rig.keeper.template_for(before_boot) == nullptr);

  rig.finish_boot();
  CHECK(rig.keeper.template_for(before_boot) != nullptr);
  CHECK(rig.keeper.template_for(during_boot) == nullptr);

  rig.keeper.check();
  CHECK(rig.keeper.template_for(during_boot) != nullptr);
  CHECK(rig.keeper.template_for(next_moment()) == nullptr);
}

TEST_CASE("a template that has booted is saved, and a restored one is neither saved nor compared again") {
  KeeperRig rig({.cache = "cache"});
  CHECK(rig.finish_boot().on_saved != nullptr);

  rig.host.image = std::make_shared<VerifiedImage>();
  rig.reload({.warm_up = "Main", .cache = "cache"});
  CHECK(rig.host.newest().resolved.image() == nullptr);

  FakeTemplateHost host;
  host.image = rig.host.image;
  TemplateKeeper keeper(host, {.warm_up = "Main", .cache = "cache"}, {.changed = [] {}});
  keeper.start();
  host.newest().become_ready();
  CHECK(keeper.serving() != nullptr);
  CHECK(host.templates.size() == 1);
  CHECK(host.newest().on_saved == nullptr);
}

TEST_CASE("if a restore fails, the template boots instead, and that image is not tried again") {
  KeeperRig rig({.cache = "cache"});
  rig.host.image = std::make_shared<VerifiedImage>();
  REQUIRE(rig.host.newest().resolved.image() != nullptr);
  rig.host.newest().end("the template exited with 125");
  TemplateState& booted = rig.finish_boot();
  CHECK(booted.resolved.image() == nullptr);
  CHECK(rig.failures.empty());

  booted.end("the template was killed");
  CHECK(rig.host.newest().resolved.image() == nullptr);
}

TEST_CASE("a stale template stops serving at once, and lives until its last holder lets go") {
  const Moment arrival = next_moment();
  KeeperRig rig;
  TemplateState& stale = rig.finish_boot();
  std::shared_ptr<Template> held = rig.keeper.template_for(arrival);

  stale.changed_input = "app.jar";
  rig.keeper.check();
  CHECK(rig.serving_pid() == 0);
  const pid_t successor = rig.finish_boot().pid;
  CHECK_FALSE(stale.is_destroyed);

  stale.end("the template was killed");
  held.reset();
  CHECK(stale.is_destroyed);
  CHECK(rig.serving_pid() == successor);
  CHECK(rig.keeper.boots() == 2);
}

TEST_CASE("the old template serves during a reload, and stays with its configuration if the reload fails") {
  KeeperRig rig;
  const TemplateState& old = rig.finish_boot();

  rig.reload({.spares = 7});
  CHECK(rig.serving_pid() == old.pid);
  rig.host.newest().end("no such class");
  rig.reload({.java_home = "missing"});
  rig.host.clock.advance({});
  CHECK(rig.reloads == std::vector<std::string>{"no such class", "there is no JDK"});
  CHECK(rig.serving_pid() == old.pid);
  CHECK(rig.keeper.config().spares == Config{}.spares);
  CHECK(rig.failures.empty());

  rig.reload({.spares = 7});
  rig.finish_boot();
  CHECK(old.is_destroyed);
  CHECK(rig.keeper.config().spares == 7);
}

TEST_CASE("a reload abandons the boot before it, and both callers hear how the last one went") {
  KeeperRig rig;
  rig.finish_boot();
  rig.reload({.spares = 1});
  const TemplateState& abandoned = rig.host.newest();
  rig.reload({.spares = 3});
  rig.reload({.spares = 4});
  CHECK(abandoned.is_destroyed);

  rig.finish_boot();
  CHECK(rig.host.templates.size() == 3);
  CHECK(rig.reloads == std::vector<std::string>{"ok", "ok", "ok"});
  CHECK(rig.keeper.config().spares == 4);
}

TEST_CASE("the boot of a service's template may take all the time that its build has") {
  const BootLimit limit = GENERATE(BootLimit::kUsual, BootLimit::kNone);
  const TempDir folder;
  KeeperRig rig(read_config_file(folder.write("config", daemon_settings({}, 0, limit))));
  rig.host.clock.advance(std::chrono::seconds(Config().build_timeout));
  if (limit == BootLimit::kUsual) {
    REQUIRE_FALSE(rig.failures.empty());
    CHECK_THAT(rig.failures.front(), contains("(boot_timeout)"));
  } else {
    rig.finish_boot();
    CHECK(rig.serving_pid() != 0);
    CHECK(rig.failures.empty());
  }
}

TEST_CASE("a boot is given up at boot_timeout, even while its files are still being looked at") {
  KeeperRig rig({.boot_timeout = 30});
  rig.finish_boot();
  rig.host.resolving_takes = GENERATE(0s, 40s);
  rig.reload({.boot_timeout = 30});
  rig.host.clock.advance(30s - 1ms);
  CHECK(rig.reloads.empty());

  rig.host.clock.advance(1ms);
  CHECK(rig.reloads == std::vector<std::string>{"the template did not boot within 30 seconds (boot_timeout)"});
  rig.host.clock.advance(1h);
  CHECK(std::ranges::count(rig.host.templates, false, &TemplateState::is_destroyed) == 1);
  CHECK_FALSE(rig.keeper.is_booting());
}

TEST_CASE("failed boots are retried ever more slowly, but at least once a minute") {
  KeeperRig rig;
  rig.host.newest().end("broken");
  for (const auto delay : {100ms, 300ms, 700ms, 1500ms, 3100ms, 6300ms, 12700ms, 25500ms, 51100ms, 60000ms, 60000ms}) {
    rig.host.newest().end("broken");
    rig.host.clock.advance(delay - 1ms);
    rig.keeper.check();
    CHECK(rig.keeper.has_failed());
    rig.host.clock.advance(1ms);
    CHECK(rig.keeper.is_booting());
  }
  CHECK(rig.failures == std::vector<std::string>(12, "broken"));
}

TEST_CASE("a failed boot is retried at once when one of its files changes") {
  KeeperRig rig;
  rig.host.newest().end("broken");
  rig.host.newest().end("broken");
  const Moment arrival = next_moment();
  CHECK_FALSE(rig.keeper.has_failed_for(arrival));
  rig.keeper.check();
  CHECK(rig.keeper.has_failed_for(arrival));

  rig.host.changed_files.insert("app.jar");
  rig.keeper.check();
  CHECK(rig.keeper.is_booting());
}

TEST_CASE("a dead template is replaced at once, unless templates keep dying as soon as they are ready") {
  KeeperRig rig;
  rig.finish_boot().end("killed");
  rig.finish_boot().end("killed");
  rig.host.clock.advance(99ms);
  CHECK(rig.keeper.boots() == 2);
  rig.host.clock.advance(1ms);
  CHECK(rig.keeper.boots() == 3);

  const TemplateState& lasting = rig.finish_boot();
  rig.host.clock.advance(2s);
  lasting.end("killed");
  rig.host.clock.advance({});
  CHECK(rig.keeper.boots() == 4);
}

TEST_CASE("a learning daemon records new main classes and ever fewer runs, and boots again for a larger profile") {
  KeeperRig rig({.profile = "app.profile", .learn = true});
  const pid_t first = rig.finish_boot().pid;
  std::vector<int> recorded;
  for (int run = 1; run <= 20; ++run) {
    if (rig.keeper.wants_recording(run < 11 ? "Main" : "Other")) recorded.push_back(run);
  }
  CHECK(recorded == std::vector{1, 2, 4, 8, 11, 16});

  rig.host.profile_size = 999;
  rig.keeper.learn();
  CHECK_FALSE(rig.keeper.is_booting());
  rig.host.profile_size = 1000;
  rig.keeper.learn();
  CHECK(rig.keeper.is_booting());
  CHECK(rig.serving_pid() == first);
}

TEST_CASE("a warm template serves only if its child ends as an exact template's child does") {
  const int warm_status = GENERATE(0, 1);
  KeeperRig rig({.profile = "app.profile", .warm_up = "Main"});
  const TemplateState& exact = rig.finish_boot();
  CHECK(exact.resolved.spec.is<ExactTemplate>());
  CHECK_FALSE(exact.resolved.spec.profile.has_value());
  CHECK_FALSE(exact.children.at(0)->request.value().trial_folder.empty());
  CHECK(rig.host.templates.size() == 1);

  exact.children.at(0)->exit(0);
  const TemplateState& warm = rig.finish_boot();
  CHECK(rig.serving_pid() == 0);
  warm.children.at(0)->exit(warm_status);
  for (size_t run = 1; warm_status != 0 && run < 4; ++run) {
    rig.host.clock.advance(1s);
    exact.children.at(run)->exit(0);
    warm.children.at(run)->exit(warm_status);
  }
  CHECK(exact.is_destroyed);
  if (warm_status == 0) {
    CHECK(rig.serving_pid() == warm.pid);
  } else {
    CHECK(warm.is_destroyed);
    CHECK_THAT(rig.keeper.last_error(), contains("the warm-up changes the program's result"));
  }
}

}  // namespace
}  // namespace zygote::testing
