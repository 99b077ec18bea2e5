#include "cli/zjava/known_agents.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/jar.h"

namespace zygote {
namespace {

struct AgentClass {
  std::string_view pattern;  // of the manifest's Premain-Class
  bool measures_coverage = false;
};

// The template has loaded many of the boot loader's classes, so an agent cannot see them being loaded. None of these
// agents needs to.
constexpr auto kAgentClasses = std::to_array<AgentClass>({
    {.pattern = "net.bytebuddy.agent.Installer"},
    {.pattern = "org.gradle.instrumentation.agent.Agent"},
    // The name of JaCoCo's package ends in a hash that differs in each release.
    {.pattern = "org.jacoco.agent.rt.internal_*", .measures_coverage = true},
    {.pattern = "org.mockito.internal.PremainAttach"},
});

// Once it has booted, the JVM treats these attributes differently.
constexpr std::array kBootAttributes{"Boot-Class-Path", "Can-Maintain-Original-Method-Order"};

// If a manifest repeats an attribute, libinstrument takes the first.
std::optional<std::string_view> value_of(const std::vector<Attribute>& attributes, const char* name) {
  const auto found = std::ranges::find_if(attributes, [name](const Attribute& each) { return each.is(name); });
  return found != attributes.end() ? std::optional(trim(found->value)) : std::nullopt;
}

const AgentClass& find_agent_class(const std::string& jar) {
  const std::vector<Attribute> attributes = read_main_attributes(jar);
  const std::optional<std::string_view> name = value_of(attributes, "Premain-Class");
  if (!name) throw Error("its manifest has no Premain-Class");
  const auto* const known =
      std::ranges::find_if(kAgentClasses, [&](const AgentClass& each) { return matches_pattern(each.pattern, *name); });
  if (known == kAgentClasses.end()) throw Error(concat(*name, " is not among the known agents"));
  for (const char* attribute : kBootAttributes) {
    if (value_of(attributes, attribute)) throw Error(concat("its manifest has ", attribute));
  }
  return *known;
}

void check_coverage_options(std::string_view options) {
  for (const std::string& option : split(options, ',')) {
    if (option.starts_with("inclbootstrapclasses=") && option != "inclbootstrapclasses=false") {
      throw Error("with inclbootstrapclasses, it has to see the JDK's own classes being loaded");
    }
  }
}

}  // namespace

KnownAgent recognize_agent(std::string_view argument) {
  const std::string jar(argument.substr(0, argument.find('=')));
  try {
    if (!find_agent_class(jar).measures_coverage) return {};
    check_coverage_options(argument.substr(std::min(jar.size() + 1, argument.size())));
    std::optional<std::string> path = canonical_path(jar);
    if (!path) throw_errno("cannot resolve its path");
    return {.coverage_jar = std::move(path)};
  } catch (const Error& error) {
    // The agent's options are left out, because one may be a secret.
    throw Error(concat("the agent ", jar, " needs java: ", error.what()));
  }
}

}  // namespace zygote
