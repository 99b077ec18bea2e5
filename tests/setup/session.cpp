#include "tests/setup/session.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"

namespace zygote::testing {

Command in_shell(const ZjavaRig& rig, const std::string& script, const std::string& shell) {
  Command command = rig.with_environment({.argv = {shell, shell == "fish" ? "-Nc" : "-euc", script},
                                          .env = {{"HOME", rig.folder().path()}},
                                          .cwd = rig.folder().path()});
  command.env["PATH"] = concat(installed_file("bin"), ':', command.env["PATH"].value());
  for (const char* name : {"ZYGOTE_BIN", "ZYGOTE_JAVA_HOME", "ZYGOTE_OLD_JAVA_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME",
                           "XDG_RUNTIME_DIR", "JAVACMD"}) {
    command.env[name] = std::nullopt;
  }
  return command;
}

nlohmann::json statistics_of(const ZjavaRig& rig, const std::string& program) {
  const auto report = nlohmann::json::parse(output_of(rig.control({"stats", "--json"})));
  for (const auto& each : report.at("programs")) {
    if (each.at("program") == program) return each;
  }
  FAIL(program << " is not in " << report);
  return {};
}

}  // namespace zygote::testing
