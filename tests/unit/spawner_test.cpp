#include "daemon/spawn/spawner.h"

#include <fcntl.h>

#include <csignal>

#include "base/files.h"
#include "tests/support/test.h"
#include "tests/unit/fake_template_host.h"

namespace zygote::testing {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

std::string show_reply(const Reply& reply) {
  if (const auto* error = std::get_if<ErrorReply>(&reply)) return error->message;
  if (const auto* started = std::get_if<StartedReply>(&reply)) return concat("started ", started->pid);
  const auto& end = std::get<ExitedReply>(reply);
  return concat(end.outcome == Outcome::kTimeout ? "timed out" : "ended", " after ", end.wall_ms, " ms");
}

// A spawner whose first template is ready. Templates have the pids 1000, 2000 and so on, and their children the next.
struct SpawnerRig {
  explicit SpawnerRig(Config config = {.spares = 0})
      : keeper(
            host, std::move(config),
            {.changed = [this] { spawner->on_template_changed(); }, .failed = [](const std::string& /*reason*/) {}}) {
    spawner.emplace(host, keeper, Spawner::Events{.app_ending = [] {}, .app_ended = [] {}});
    keeper.start();
    host.newest().become_ready();
    host.clock.advance({});
  }

  Spawner::AppId spawn(AdmittedRequest admitted = {}) {
    admitted.request.program.target = "Main";
    admitted.tell_caller = [this](const Reply& reply) { replies.push_back(show_reply(reply)); };
    return spawner->spawn(std::move(admitted));
  }
  // What callers were told since the last call.
  Lines told() {
    host.clock.advance({});
    return std::exchange(replies, {});
  }
  TemplateState& first() { return *host.templates.front(); }
  ChildState& child(pid_t pid) {
    return *host.templates.at(static_cast<size_t>(pid / 1000 - 1))->children.at(static_cast<size_t>(pid % 1000 - 1));
  }

  FakeTemplateHost host;
  Lines replies;
  TemplateKeeper keeper;
  std::optional<Spawner> spawner;
};

TEST_CASE("the caller hears of an app's start and end, and the app's request is let go at the start") {
  SpawnerRig rig;
  Quota memory;
  AdmittedRequest admitted{.charge = {memory, 100}};
  const int input = (admitted.descriptors.numbered[0] = open_file("/dev/null", O_RDONLY)).get();
  rig.spawn(std::move(admitted));
  CHECK(rig.child(1001).request->request.descriptors == std::vector{0});
  CHECK(rig.told().empty());
  CHECK(memory.total() == 100);

  rig.child(1001).start();
  CHECK(memory.total() == 0);
  CHECK(::fcntl(input, F_GETFD) == -1);
  rig.host.clock.advance(250ms);
  rig.child(1001).exit(0);
  CHECK(rig.told() == Lines{"started 1001", "ended after 250 ms"});
  CHECK(rig.spawner->app_count() == 0);
}

TEST_CASE("a spare serves a plain request, and a request with a plan gets a fork of its own") {
  SpawnerRig rig({.spares = 1});
  rig.spawn({.request = {.specialization = {.nice = 5}}});
  CHECK_FALSE(rig.child(1001).request.has_value());
  CHECK(rig.child(1002).plan != Plan{});

  rig.spawn();
  CHECK(rig.child(1001).request.has_value());
  rig.host.clock.advance({});
  CHECK(rig.spawner->spare_pids() == std::vector{1003});
  rig.host.clock.advance(2s);
  CHECK(rig.child(1003).calls == Lines{"pause"});
}

TEST_CASE("no request is served by a stale template or its spares") {
  SpawnerRig rig({.spares = 1});
  rig.first().changed_input = "app.jar";
  rig.spawn();
  CHECK(rig.child(1001).is_destroyed);
  CHECK(rig.first().children.size() == 1);

  // The new template began to boot after the request arrived, so a further change does not matter to that request.
  rig.host.newest().changed_input = "app.jar";
  rig.host.newest().become_ready();
  CHECK(rig.child(2001).request.has_value());
}

TEST_CASE("a spawn right after a probe does not look at the files again") {
  SpawnerRig rig;
  const std::chrono::milliseconds pause = GENERATE(5ms, 6ms);
  const std::optional<FreshProbe> probe = rig.spawner->probe();
  rig.host.clock.advance(pause);
  rig.spawn({.probe = probe});
  CHECK(rig.first().freshness_checks == (pause == 5ms ? 1 : 2));
}

TEST_CASE("a waiting probe is answered when the boot ends") {
  SpawnerRig rig;
  rig.first().changed_input = "app.jar";
  CHECK_FALSE(rig.spawner->probe().has_value());
  Lines answers;
  const auto answer =
      std::make_shared<Callback>([&] { answers.push_back(rig.spawner->why_unavailable().value_or("ok")); });
  rig.spawner->await_template(answer);
  CHECK(answers.empty());

  rig.host.newest().end("broken");
  CHECK(answers == Lines{"broken"});
}

TEST_CASE("a stand-in serves if the next template with a profile takes over a second to boot") {
  SpawnerRig rig({.profile = "app.profile", .spares = 0});
  rig.first().changed_input = "app.jar";
  rig.spawn();
  const TemplateState& slow = rig.host.newest();
  rig.host.clock.advance(999ms);
  CHECK(rig.host.templates.size() == 2);

  rig.host.clock.advance(1ms);
  const TemplateState& stand_in = rig.host.newest();
  CHECK(stand_in.resolved.spec.is<StandInTemplate>());
  CHECK_FALSE(stand_in.resolved.spec.profile.has_value());
  stand_in.become_ready();
  rig.child(3001).start();
  slow.become_ready();
  CHECK(stand_in.is_destroyed);
  CHECK_FALSE(rig.child(3001).is_destroyed);
}

TEST_CASE("a request fails with the reason why its template did not boot") {
  SpawnerRig rig;
  rig.first().changed_input = "app.jar";
  rig.spawn();
  rig.host.newest().end("app.jar is corrupt");
  CHECK(rig.told() == Lines{"app.jar is corrupt"});
}

TEST_CASE("a child that dies before it starts is replaced four times") {
  SpawnerRig rig;
  rig.spawn();
  for (pid_t pid = 1001; pid <= 1005; ++pid) {
    CHECK(rig.told().empty());
    rig.child(pid).fail({.message = "died", .may_retry = true});
  }
  CHECK(rig.told() == Lines{"died"});
  CHECK(rig.first().children.size() == 5);
}

TEST_CASE("a request that a child may have begun is never given to another") {
  SpawnerRig rig;
  rig.spawn();
  rig.child(1001).fail({.message = "hung"});
  CHECK(rig.told() == Lines{"hung"});
  CHECK(rig.child(1001).is_destroyed);
  CHECK(rig.first().children.size() == 1);
  CHECK_FALSE(rig.first().is_killed);
}

TEST_CASE("a template that hangs is killed, and its successor serves the request") {
  SpawnerRig rig;
  rig.spawn();
  rig.first().has_closed_its_socket = true;
  rig.child(1001).fail({.may_retry = true, .template_hangs = true});
  CHECK(rig.first().is_killed);

  rig.first().end("the template was killed");
  rig.host.newest().become_ready();
  rig.child(2001).start();
  CHECK(rig.told() == Lines{"started 2001"});
}

TEST_CASE("a template that hangs when asked for a spare is killed too") {
  SpawnerRig rig({.spares = 1});
  rig.child(1001).fail({.may_retry = true, .template_hangs = true});
  CHECK(rig.first().is_killed);
}

TEST_CASE("requests wait in order for a backlogged template, up to max_queue and max_apps") {
  SpawnerRig rig({.spares = 0, .max_apps = 3, .max_queue = 2});
  rig.first().is_backlogged = true;
  rig.spawn({.request = {.nice_name = "first"}});
  rig.spawn({.request = {.nice_name = "second"}});
  CHECK_THROWS_WITH(rig.spawn(), contains("max_queue"));
  CHECK(rig.first().children.empty());

  rig.first().is_backlogged = false;
  Callback(rig.first().caught_up)();
  CHECK(rig.spawner->name_of(1001) == "first");
  CHECK(rig.spawner->name_of(1002) == "second");
  rig.spawn();
  CHECK_THROWS_WITH(rig.spawn(), contains("max_apps"));
}

TEST_CASE("a timeout counts from the app's start, and kills its subprocesses too") {
  SpawnerRig rig;
  rig.spawn({.request = {.timeout_ms = 5000}});
  rig.host.clock.advance(10s);
  rig.child(1001).start();
  rig.host.clock.advance(4999ms);
  CHECK(rig.child(1001).calls == Lines{"contain"});

  rig.host.clock.advance(1ms);
  CHECK(rig.child(1001).calls == Lines{"contain", "end 9"});
  rig.child(1001).die(SIGKILL);
  CHECK(rig.told() == Lines{"started 1001", "timed out after 5000 ms"});
}

TEST_CASE("a signal waits for the app's start, and another user's signal to the group has only the app's rights") {
  SpawnerRig rig;
  const uid_t stranger = ::geteuid() + 1;
  const Spawner::AppId id =
      rig.spawn({.request = {.specialization = {.uid = stranger, .gid = stranger}}, .requester = stranger});
  rig.spawner->signal(id, {.signal = SIGINT, .group = true});
  CHECK(rig.child(1001).calls.empty());
  rig.child(1001).start();
  CHECK(rig.child(1001).calls == Lines{concat("group 2 as ", stranger)});
}

TEST_CASE("when a caller goes, its app is killed unless it is running detached") {
  SpawnerRig rig;
  rig.spawner->abandon(rig.spawn({.request = {.detach = true}}));
  CHECK(rig.child(1001).is_destroyed);

  const Spawner::AppId attached = rig.spawn();
  const Spawner::AppId detached = rig.spawn({.request = {.detach = true}});
  rig.child(1002).start();
  rig.child(1003).start();
  rig.spawner->abandon(attached);
  rig.spawner->abandon(detached);
  CHECK(rig.child(1002).calls == Lines{"end 9"});
  CHECK(rig.child(1003).calls.empty());
  rig.child(1002).die(SIGKILL);
  CHECK(rig.told() == Lines{"started 1002", "started 1003"});
}

TEST_CASE("a stopping daemon waits for the word to proceed, and kills an app that has not had it") {
  SpawnerRig rig;
  const Spawner::AppId first = rig.spawn({.request = {.outlives_daemon = true}});
  rig.child(1001).start();
  CHECK(rig.spawner->has_waiting_callers());
  rig.spawner->proceed(first);
  CHECK_FALSE(rig.spawner->has_waiting_callers());

  rig.spawn({.request = {.outlives_daemon = true}});
  rig.child(1002).start();
  rig.spawner.reset();
  CHECK(rig.child(1001).calls == Lines{"proceed", "disown"});
  CHECK(rig.child(1002).calls == Lines{"end 9"});
}

TEST_CASE("only a detached app with no timeout outlives the daemon") {
  SpawnerRig rig;
  rig.spawn();
  rig.spawn({.request = {.detach = true}});
  rig.spawn({.request = {.detach = true, .timeout_ms = 1000}});
  for (const pid_t pid : {1001, 1002, 1003}) rig.child(pid).start();
  rig.spawner->refuse_requests();
  CHECK_THROWS_WITH(rig.spawn(), "the daemon is stopping");

  rig.spawner.reset();
  CHECK(rig.child(1001).calls == Lines{"end 9"});
  CHECK(rig.child(1002).calls == Lines{"disown"});
  CHECK(rig.child(1003).calls == Lines{"contain", "end 9"});
}

}  // namespace
}  // namespace zygote::testing
