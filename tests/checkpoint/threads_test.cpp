#include <list>
#include <set>

#include "base/text.h"
#include "tests/checkpoint/rig.h"
#include "tests/support/time_namespace.h"

namespace zygote::testing {
namespace {

TEST_CASE("no two restores draw the same random value, even on threads that were busy drawing") {
  const CheckpointRig rig(EACH_JDK());
  rig.save(app({"Dice"}));
  std::list<Process> restored;
  for (int count = 0; count < 8; ++count) restored.emplace_back(rig.restore());
  std::multiset<std::string> values;
  for (Process& process : restored) {
    const Result result = process.wait();
    REQUIRE(result.ok());
    for (const std::string& line : split(trim(result.out), '\n')) values.insert(line);
  }
  CHECK(values.size() >= 7 * restored.size());
  for (const std::string& value : values) {
    INFO(value);
    CHECK(values.count(value) == 1);
  }
}

TEST_CASE("timers go on after a restore and do not make up for the time between, whatever the kernel's clock is") {
  if (!may_make_namespaces()) return skip("needs the right to make namespaces");
  using namespace std::chrono_literals;
  const CheckpointRig rig(EACH_JDK());
  Command first = rig.start(app({"Timers"}));
  first.before_exec = with_clock_at(1000h);
  output_of(first);
  for (const std::chrono::seconds time : {1h, 2000h}) {
    Command later = rig.restore();
    later.before_exec = with_clock_at(time);
    CHECK(output_of(later) == "clock: continuous\nexecutor: steady\ntimer: steady\nlong wait: still waiting\n");
  }
}

TEST_CASE("threads that keep taking the locks that the repairs need hold up neither the checkpoint nor the restore") {
  const CheckpointRig rig(EACH_JDK());
  rig.save(app({"Lockers"}));
  CHECK(output_of(rig.restore({"-Dcolour=red"})) == "red\n");
}

TEST_CASE("an app that has only just begun to exit takes no checkpoint") {
  const Jdk jdk = EACH_JDK();
  const CheckpointRig rig(jdk);
  Arguments ways{"signal", "signal", "signal"};
  if (jdk.release >= 25) ways.emplace_back("virtual");  // In JDK 21 that thread is pinned, and so counts as busy.
  for (const std::string& way : ways) {
    const Result result = run(rig.start(app({"Quitter", way})));
    CHECK_THAT(result.out, contains("a shutdown that has begun"));
    CHECK(result.exit_code() == 143);
  }
}

TEST_CASE("threads that allocate go on after a restore, on each collector") {
  const CheckpointRig rig(EACH_JDK());
  const std::string collector = GENERATE("-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC");
  rig.save(Arguments{collector, "-Xmx32m"} + app({"Churn"}));
  CHECK(output_of(rig.restore()) == "all intact\n");
}

}  // namespace
}  // namespace zygote::testing
