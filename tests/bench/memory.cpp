// This benchmark measures the memory that many small HTTP services use. It measures one way of running them at a time,
// so that the processes of one way share no pages with those of another.

#include <netinet/in.h>
#include <sys/socket.h>

#include <list>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/bench/arena.h"
#include "tests/bench/measures.h"
#include "tests/support/paths.h"
#include "tests/support/proc.h"

namespace zygote::testing {
namespace {

constexpr int kRequestsPerService = 20;
constexpr std::chrono::seconds kIdleTime{6};  // An idle app gives pages back.

class Service {
 public:
  explicit Service(const Command& command)
      : process_(command), port_(parse_integer<uint16_t>(process_.read_line()).value()) {}

  [[nodiscard]] pid_t pid() const { return process_.pid(); }

  void expect_reply(const std::string& path, const std::string& body) const {
    const UniqueFd socket(check(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket"));
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    check(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "cannot connect");
    write_all(socket.get(), concat("GET ", path, " HTTP/1.0\r\n\r\n"));
    const std::string reply = read_to_end(socket.get());
    if (!reply.ends_with(body)) throw Error(concat("a service answered ", path, " with: ", printable(reply)));
  }

  void serve_requests() const {
    for (int i = 0; i < kRequestsPerService; ++i) expect_reply(concat("/order/", i), concat("served /ORDER/", i));
  }

 private:
  Process process_;
  uint16_t port_;
};

Runner prepare_service(Arena& arena, Column column) {
  // By default a JVM maps its class archives at a random address and patches the pointers in them, which gives it a
  // private copy of those pages. With these options it maps them at the address that they were made for, so that all
  // JVMs share the pages.
  const Arguments shared_archives{"-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"};
  Runner runner = column == Column::kAppCds ? arena.app_cds(shared_archives)
                                            : (column == Column::kExact ? arena.exact() : arena.warm());
  // This drops the argument "rehearse", which makes the service call itself and exit. Only training runs need it.
  if (runner.problem.empty()) runner.command.argv.pop_back();
  return runner;
}

// Measures one way of running the services, and fills in its column in both rows.
void measure_services(const Settings& settings, Column column, Row& after_requests, Row& after_gc) {
  Arena arena(settings.jdk, fixture_jar("bench"), {"Service", "rehearse"},
              {"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx32m"});
  const Runner runner = prepare_service(arena, column);
  after_requests.cells[column].problem = after_gc.cells[column].problem = runner.problem;
  if (!runner.problem.empty()) return;

  std::list<Service> services;
  const auto total_mib = [&] {
    std::this_thread::sleep_for(kIdleTime);
    std::vector<pid_t> pids =
        column == Column::kAppCds ? std::vector<pid_t>{} : with_children(arena.last_daemon().pid());
    for (const Service& service : services) pids.push_back(service.pid());
    int64_t total = 0;
    for (const pid_t pid : pids) total += memory_kb(pid);
    return static_cast<double>(total) / 1024;
  };
  for (int i = 0; i < settings.services; ++i) services.emplace_back(runner.command).serve_requests();
  after_requests.cells[column].value = total_mib();
  for (const Service& service : services) service.expect_reply("/gc", "served /GC");
  after_gc.cells[column].value = total_mib();
}

}  // namespace

Table measure_memory(const Settings& settings) {
  Row after_requests{.measure = concat(settings.services, " copies of one HTTP service, MiB"),
                     .baseline = Column::kAppCds,
                     .charted = true};
  Row after_gc{.measure = "the same, after a full GC in each", .baseline = Column::kAppCds};
  for (const Column column : {Column::kAppCds, Column::kExact, Column::kWarm}) {
    measure_services(settings, column, after_requests, after_gc);
  }
  return {after_requests, after_gc};
}

}  // namespace zygote::testing
