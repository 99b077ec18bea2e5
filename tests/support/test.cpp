#include "tests/support/test.h"

#include <fcntl.h>

#include <iostream>

#include "base/files.h"
#include "base/text.h"

namespace zygote::testing {
namespace {

void report_skipped(std::string_view what, std::string_view reason) {
  const std::string line = concat("SKIPPED ", what, ": ", reason, '\n');
  std::cout << line << std::flush;
  // ctest creates this file before the tests and prints it after them. The file is missing if ctest has never run.
  const UniqueFd list(::open(installed_file("tests/skipped.txt").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (list) write_all(list.get(), line);
}

std::vector<Jdk> find_jdks_under_test() {
  std::vector<Jdk> jdks;
  for (const int release : kSupportedReleases) {
    if (const std::optional<Jdk> jdk = find_jdk(release)) {
      jdks.push_back(*jdk);
    } else {
      report_skipped(concat("every test on JDK ", release),
                     is_hidden_release(release) ? "ZYGOTE_TEST_JDKS leaves it out" : "it is not installed");
    }
  }
  return jdks;
}

}  // namespace

void skip(std::string_view reason) {
  report_skipped(concat('"', Catch::getResultCapture().getCurrentTestName(), '"'), reason);
}

bool may_make_namespaces() {
  return run({.argv = {"unshare", "--mount", "--net", "--pid", "--fork", "--mount-proc", "true"}}).ok();
}

bool may_run_as_stranger() {
  constexpr uid_t kNobody = 65'534;
  return ::geteuid() == 0 &&
         run({.argv = {"test", "-x", program("zygoted")}, .account = Account{kNobody, kNobody}}).ok();
}

bool can_trace() { return run({.argv = {"sh", "-c", "strace -o /dev/null true"}}).ok(); }

const std::vector<Jdk>& jdks_under_test() {
  static const std::vector<Jdk> jdks = find_jdks_under_test();
  REQUIRE_FALSE(jdks.empty());
  return jdks;
}

}  // namespace zygote::testing
