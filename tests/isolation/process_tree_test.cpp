#include "runtime/process/process_tree.h"

#include <csignal>

#include "tests/support/test.h"

namespace zygote::testing {
namespace {

// Every process of the tree holds the output pipe, so its end shows that all are gone.
TEST_CASE("killing a tree reaches other groups, other sessions and orphans, and nothing else") {
  Process bystander({.argv = {"sleep", "1000"}});
  Process tree({.argv = {"setsid", "bash", "-c", R"(
      setsid bash -c '(sleep 1000 &); echo session; sleep 1000' &
      set -m
      (sleep 1000 &)
      echo orphan
      sleep 1000)"}});
  tree.read_line();
  tree.read_line();

  ProcessTree(tree.pid()).kill();
  tree.read_to_end();
  CHECK(tree.wait().signal() == SIGKILL);
  CHECK(bystander.running());
}

}  // namespace
}  // namespace zygote::testing
