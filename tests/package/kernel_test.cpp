// The kernel features that docs/install.md lists. A seccomp filter takes them away, as an old or trimmed kernel would.

#include <seccomp.h>

#include <cerrno>
#include <cstdlib>

#include "tests/support/test.h"

namespace zygote::testing {
namespace {

Command without(const std::vector<std::string>& system_calls, Command command = {}) {
  command.before_exec = [system_calls] {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    for (const std::string& name : system_calls) {
      if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), seccomp_syscall_resolve_name(name.c_str()), 0) != 0) {
        std::abort();
      }
    }
    if (seccomp_load(filter) != 0) std::abort();
  };
  return command;
}

}  // namespace

TEST_CASE("forking needs none of the kernel's recent system calls") {
  const std::vector<std::string> recent{"clone3", "close_range", "pidfd_open", "pidfd_send_signal", "rseq"};
  const Daemon daemon(default_jdk(), {"-cp", fixture_jar("bench")}, without(recent));
  CHECK(run(without(recent, daemon.spawn("Hello"))) == Result{.out = "Hello, world\n"});
}

TEST_CASE("a system call that is needed and missing is an error that names what failed") {
  const Daemon daemon(default_jdk(), {"-cp", fixture_jar("bench")});
  const Result client = run(without({"signalfd4"}, daemon.spawn("Hello")));
  CHECK(client.exit_code() == 125);
  CHECK(client.out.empty());
  CHECK_THAT(client.err, contains("cannot receive signals: Function not implemented"));

  CHECK_THROWS_WITH(Daemon(default_jdk(), {}, without({"epoll_create", "epoll_create1"})),
                    contains("zygoted: epoll: Function not implemented"));
}

}  // namespace zygote::testing
