#include "tests/checkpoint/rig.h"

#include "base/text.h"

namespace zygote::testing {

Command CheckpointRig::zjava(const Arguments& arguments) const {
  return {.argv = Arguments{program("zjava")} + arguments,
          .env = {{"PATH", jdk_.home + "/bin:/usr/bin:/bin"}, {"ZYGOTE_DIR", "/dev/null/no-cache"}},
          .cwd = folder_.path()};
}

Command CheckpointRig::start(const Arguments& arguments) const {
  return zjava(Arguments{"-XX:CRaCCheckpointTo=cr"} + arguments);
}

Command CheckpointRig::restore(const Arguments& arguments) const {
  Command command = zjava(Arguments{"-XX:CRaCRestoreFrom=" + folder_ / "cr"} + arguments);
  command.env["PATH"] = "/dev/null";
  return command;
}

std::string CheckpointRig::save(const Arguments& arguments) const { return output_of(start(arguments)); }

Arguments app(const Arguments& words) { return Arguments{"-cp", fixture_jar("checkpoint")} + words; }

Command request_for_checkpoint(const Process& app) {
  return {.argv = {program("zygotectl"), "checkpoint", concat(app.pid())}};
}

}  // namespace zygote::testing
