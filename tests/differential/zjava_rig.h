#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/daemon.h"
#include "tests/support/test.h"

namespace zygote::testing {

// A template as `zygotectl status` shows it.
struct ListedTemplate {
  std::string key;
  std::string state;
  std::string image;
  uint64_t hits = 0;
  uint64_t preloaded_classes = 0;
  std::vector<std::string> class_path;
};

// A kHot template has run the warm-up WarmUp.all, which calls every API that the Probe fixture looks at until the JIT
// has compiled it. A kUntouched template has no warm-up.
enum class Heat { kUntouched, kHot };

// Runs commands under both java and zjava, on one JDK. The rig has its own ZYGOTE_DIR, and stops the builders there
// when it is destroyed. In a Command that is passed to the rig, `argv` holds only java's arguments, without the
// program. The other fields have their usual meaning.
class ZjavaRig {
 public:
  explicit ZjavaRig(Jdk jdk, Heat heat = Heat::kUntouched);
  ZjavaRig(const ZjavaRig&) = delete;
  ZjavaRig& operator=(const ZjavaRig&) = delete;
  ~ZjavaRig();

  // Returns a rig that lasts until the test program ends, so that test cases can share its templates.
  static const ZjavaRig& shared(const Jdk& jdk, Heat heat = Heat::kUntouched);

  [[nodiscard]] const TempDir& folder() const { return folder_; }
  void configure(std::string_view json) const;

  // These all give the command the same environment. In it, zjava fails if it cannot restore an image. Only unforced()
  // lets zjava fall back to running java.
  [[nodiscard]] Command java(Command command, const std::string& tool = "java") const;
  [[nodiscard]] Command zjava(Command command, const std::string& tool = "java") const;
  [[nodiscard]] Command with_environment(Command command) const;
  [[nodiscard]] Command unforced(Command command) const;
  // Runs a probe() through `zygotectl spawn` instead, in a daemon that lasts as long as the rig.
  [[nodiscard]] Command spawn(Command command) const;
  [[nodiscard]] Command control(const Arguments& arguments) const;

  // Runs the command under java and under zjava, checks that stdout, stderr and the status are the same, and returns
  // them. The caller must check the result too, or the test would pass when both runs fail in the same way.
  [[nodiscard]] Result compare(const Command& command, const std::string& tool = "java") const;

  [[nodiscard]] std::vector<ListedTemplate> templates() const;
  // Waits until no image is being built.
  std::vector<ListedTemplate> await_builds() const;

 private:
  Jdk jdk_;
  TempDir folder_;
  mutable std::optional<Daemon> daemon_;
};

// Prints "java" or "forked". Each number gives another key.
Command which_launcher(int number = 0);

// Returns the arguments for java that run one method of the Java fixtures, such as "Context.directory".
Arguments probe(const std::string& method, const Arguments& arguments = {});

const std::vector<const ZjavaRig*>& all_rigs();

}  // namespace zygote::testing

// Runs the rest of the case twice on each JDK, first with Heat::kUntouched and then with Heat::kHot. Use it as
// `const ZjavaRig& rig = EACH_RIG();`.
#define EACH_RIG() (*GENERATE(from_range(::zygote::testing::all_rigs())))
