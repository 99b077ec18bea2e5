#pragma once

// Every test file includes this header, which brings in Catch2 (version 2 or 3) and the support library.

#include <string>
#include <string_view>
#include <vector>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "tests/support/command.h"
#include "tests/support/daemon.h"
#include "tests/support/jdk.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_dir.h"
#include "tests/support/wait.h"

namespace zygote::testing {

// Returns a matcher for use in CHECK_THAT(text, contains("part")) and CHECK_THROWS_WITH(call(), contains("part")).
inline auto contains(const std::string& part) {
#if __has_include(<catch2/catch_test_macros.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

// Reports that the running test case leaves something untested. It does not end the case, so to do that, write
// `return skip("needs root");`.
void skip(std::string_view reason);

// Returns whether this process may create mount, network and pid namespaces. In a container, even root may be unable
// to.
bool may_make_namespaces();

// Returns whether the test runs as root, and other users may execute the programs in the build tree.
bool may_run_as_stranger();

// Returns whether strace is installed, and may trace a process.
bool can_trace();

// Returns the supported JDKs that are installed. Each missing one is reported as skipped.
const std::vector<Jdk>& jdks_under_test();

}  // namespace zygote::testing

// Runs the rest of the case once for each JDK: `const Jdk jdk = EACH_JDK();`.
#define EACH_JDK() GENERATE(from_range(::zygote::testing::jdks_under_test()))
