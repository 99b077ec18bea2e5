#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zygote {

inline constexpr std::string_view kAgentOption = "-javaagent:";

// A Java agent that is known to give the same result in a restored app as under java. docs/agents.md lists them.
struct KnownAgent {
  // Set, to its canonical path, if the agent measures coverage. It then has to see nearly every class being loaded.
  std::optional<std::string> coverage_jar;
};

// `argument` is what follows -javaagent:, that is JAR or JAR=OPTIONS. Throws Error, giving the reason, if the agent is
// unknown or needs the real java.
KnownAgent recognize_agent(std::string_view argument);

}  // namespace zygote
