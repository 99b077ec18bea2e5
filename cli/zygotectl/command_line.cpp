#include "cli/zygotectl/command_line.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/zygotectl/commands.h"

namespace zygote {
namespace {

using Words = std::vector<std::string>;

constexpr ClientCommand kProgram{.name = "",
                                 .description = "Starts and manages the apps of a zygote daemon.",
                                 .operands = "COMMAND [OPTIONS] [ARGUMENT...]",
                                 .examples = "--socket /tmp/z/s spawn com.example.Main a b\nstatus\nhelp spawn",
                                 .add_options = add_global_options};

std::string usage_of(const ClientCommand& command) {
  const std::string start(trim(concat("zygotectl ", command.name)));
  return std::string(trim(concat(start, " [OPTIONS] ", command.operands)));
}

// CLI11 never sees a command's operands, so its own usage line could not show them.
class UsageFormatter final : public CLI::Formatter {
 public:
  explicit UsageFormatter(const ClientCommand& command) : command_(command) {}
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return concat("Usage: ", usage_of(command_), '\n');
  }

 private:
  const ClientCommand& command_;
};

const ClientCommand& find_command(std::string_view name) {
  const std::span<const ClientCommand> commands = client_commands();
  const auto found = std::ranges::find(commands, name, &ClientCommand::name);
  if (found == commands.end()) throw Error(concat("there is no command \"", name, "\"; ", kProgram.advice));
  return *found;
}

void set_up(CLI::App& parser, const ClientCommand& command, ClientOptions& options) {
  parser.formatter(std::make_shared<UsageFormatter>(command));
  parser.footer(concat("Examples:\n  zygotectl ", join(split(command.examples, '\n'), "\n  zygotectl ")));
  command.add_options(parser, options);
}

CLI::App& add_subcommand(CLI::App& program, const ClientCommand& command, ClientOptions& options) {
  CLI::App& parser = *program.add_subcommand(command.name, command.description)->group("Commands");
  set_up(parser, command, options);
  return parser;
}

// Moves a command's options from `words` to `options`, and leaves its operands. CLI11 must not see the operands,
// because it would take an app's arguments such as "++" and "[a,b]" for its own syntax.
void take_options(const CLI::App& parser, const ClientCommand& command, Words& words, Words& options) {
  Words operands;
  auto next = words.begin();
  while (next != words.end() && (next->starts_with('-') || command.takes_options_after_operands)) {
    const std::string& typed = *next++;
    if (typed == "--") break;
    if (!typed.starts_with('-')) {
      operands.push_back(typed);
      continue;
    }
    const std::string& word = options.emplace_back(command.respell != nullptr ? command.respell(typed) : typed);
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const CLI::Option* option = parser.get_option_no_throw(name);
    if (option == nullptr) throw Error(concat("there is no option ", word, "; ", command.advice));
    if (word == "--java") break;  // The rest belongs to java.
    if (option->get_items_expected_min() == 0) continue;
    // CLI11 would take the next word as the value.
    if (word == name + "=") throw Error(concat(name, " needs a value; ", command.advice));
    if (word == name && next != words.end()) options.push_back(*next++);
  }
  operands.insert(operands.end(), next, words.end());
  words = std::move(operands);
}

const ClientCommand& take_command(Words& words) {
  const ClientCommand& command = find_command(words.front());
  words.erase(words.begin());
  return command;
}

// Leaves the operands in `words`. Returns null if it has answered --help or --version.
const ClientCommand* parse(Words& words, ClientOptions& options) {
  CLI::App program(kProgram.description, "zygotectl");
  program.set_version_flag("--version", "zygotectl " ZYGOTE_VERSION);
  set_up(program, kProgram, options);
  Words option_words;
  take_options(program, kProgram, words, option_words);

  // Only the program's own help needs all the subcommands.
  const ClientCommand* command = words.empty() ? &kProgram : &take_command(words);
  if (command == &kProgram) {
    for (const ClientCommand& each : client_commands()) add_subcommand(program, each, options);
  } else {
    option_words.emplace_back(command->name);
    take_options(add_subcommand(program, *command, options), *command, words, option_words);
  }

  std::ranges::reverse(option_words);  // CLI11 takes them from the back
  try {
    program.parse(option_words);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw Error(concat(error.what(), "; ", command->advice));
  }
  if (command == &kProgram) throw Error(concat("no command is given; ", kProgram.advice));
  return command;
}

// Building a CLI11 parser takes a noticeable part of a short app's run time. So this does what parse() does for a
// command with no option but a leading --socket. For any other, it returns null and changes nothing.
const ClientCommand* parse_plain_command(Words& words, ClientOptions& options) {
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  const bool names_socket = words.size() > 2 && words.front() == "--socket";
  if (std::any_of(words.begin() + (names_socket ? 1 : 0), words.end(), is_option)) return nullptr;
  if (names_socket) {
    options.named_socket = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  return &take_command(words);
}

}  // namespace

void run_client(std::vector<std::string> arguments) {
  if (arguments.empty()) arguments = {"--help"};
  if (arguments.front() == "help") arguments = arguments.size() > 1 ? Words{arguments[1], "--help"} : Words{"--help"};

  ClientOptions options;
  const ClientCommand* command = parse_plain_command(arguments, options);
  if (command == nullptr) command = parse(arguments, options);
  if (command == nullptr) return;
  if (arguments.size() < command->fewest_operands || arguments.size() > command->most_operands) {
    throw Error(concat("usage: ", usage_of(*command)));
  }
  command->run(options, arguments);
}

}  // namespace zygote
