#include "cli/zjava/known_agents.h"

#include <strings.h>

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

struct AgentAttribute {
  std::string name;
  std::string value;
};

// A line that starts with a space continues the one before it. An empty line ends the main section.
std::vector<AgentAttribute> main_attributes(std::string manifest) {
  std::erase(manifest, '\r');
  std::vector<AgentAttribute> attributes;
  for (const std::string& line : split(manifest, '\n')) {
    if (line.empty()) return attributes;
    if (line.starts_with(' ') && !attributes.empty()) {
      attributes.back().value += line.substr(1);
      continue;
    }
    const size_t colon = line.find(':');
    if (colon == std::string::npos || line.compare(colon, 2, ": ") != 0) break;
    attributes.push_back({.name = line.substr(0, colon), .value = line.substr(colon + 2)});
  }
  throw Error("its manifest is malformed");
}

// If a manifest repeats an attribute, libinstrument takes the first.
std::optional<std::string_view> value_of(const std::vector<AgentAttribute>& attributes, const char* name) {
  const auto found = std::ranges::find_if(
      attributes, [name](const AgentAttribute& attribute) { return ::strcasecmp(attribute.name.c_str(), name) == 0; });
  return found != attributes.end() ? std::optional(trim(found->value)) : std::nullopt;
}

const AgentClass& find_agent_class(const std::string& jar) {
  const std::vector<AgentAttribute> attributes = main_attributes(read_manifest(jar));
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
