#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/jdk/jdk.h"
#include "cli/zjava/held_jars.h"
#include "cli/zjava/java_command.h"
#include "protocol/image/tables.h"
#include "protocol/messages.h"

namespace zygote {

// An entry of "warm_ups" in zjava.json. docs/warm-ups.md describes each key.
struct WarmUp {
  std::string command;
  std::string directory;
  std::vector<std::string> environment;
  Trust trust = Trust::kSameOptions;
  std::optional<uint32_t> rounds;

  std::string& shorthand() { return command; }
};

// What a template is built from.
struct RequestedTemplate {
  Jdk jdk;
  std::vector<std::string> vm_options;
  std::vector<std::string> environment;
  std::vector<Condition> conditions;
  std::vector<HeldJar> jars;  // a template may hold any prefix of them
  std::optional<WarmUp> warm_up;
  std::optional<std::string> class_path_of_warm_up;  // as this call has spelled it
  bool is_for_javac = false;
};

// Names the template that holds the first `jar_count` jars of a requested template.
struct TemplateKey {
  // Two calls get the same name only if the same template is right for both.
  std::string name;
  // The name of the profile. Two calls get the same one if they are likely to load the same classes.
  std::string profile;
  size_t jar_count = 0;
};

// A command, divided between the template and the request. `program` keeps the whole class path. The application's own
// properties go in the request, unless there is a warm-up, whose code may read them in the template.
struct DividedCommand {
  RequestedTemplate requested;
  Program program;
  // What the books call the program. It is the same from call to call, even if a temporary jar names the main class.
  std::string program_name;
};
DividedCommand divide_command(const Jdk& jdk, JavaCommand command, std::optional<WarmUp> warm_up);

// Returns the keys of the templates that could serve this process, starting with the one that holds the most jars.
std::vector<TemplateKey> template_keys(const RequestedTemplate& requested);

}  // namespace zygote
