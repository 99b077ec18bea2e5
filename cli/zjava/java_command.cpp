#include "cli/zjava/java_command.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/class_path.h"
#include "base/jdk/vm_options.h"
#include "base/text.h"
#include "cli/zjava/argument_files.h"
#include "cli/zjava/jar.h"
#include "cli/zjava/known_agents.h"
#include "protocol/image/restored_state.h"

namespace zygote {
namespace {

// Argument files of this total size fit in a request, together with the command line.
constexpr off_t kArgumentFileBytes = off_t{512} << 10U;

// The VM takes these options only as NAME=VALUE. If the value is a separate argument, the launcher joins the two.
constexpr std::array<std::string_view, 9> kModuleOptions = {
    "--module-path", "--upgrade-module-path", "--add-modules",  "--limit-modules",       "--add-exports",
    "--add-opens",   "--add-reads",           "--patch-module", "--enable-native-access"};

// If one of these options comes before the program's name, the launcher or the VM prints something and exits.
constexpr auto kInformationalJavaOptions = std::to_array<std::string_view>(
    {"-version", "--version", "-fullversion", "--full-version", "-Xinternalversion", "-?", "-h", "-help", "--help",
     "-X", "--help-extra", "--list-modules", "-d", "--describe-module", "--describe-module=*", "--validate-modules",
     "--dry-run", "-Xlog:help", "-XX:+PrintFlagsInitial"});

constexpr auto kInformationalJavacOptions =
    std::to_array<std::string_view>({"-version", "--version", "-fullversion", "--full-version", "-?", "-help", "--help",
                                     "-X", "--help-extra", "--help-lint", "-J*"});

constexpr std::string_view kCheckpointTo = "-XX:CRaCCheckpointTo=";
constexpr std::string_view kRestoreFrom = "-XX:CRaCRestoreFrom=";

bool is_one_of(std::span<const std::string_view> patterns, std::string_view word) {
  return std::ranges::any_of(patterns, [word](std::string_view pattern) { return matches_pattern(pattern, word); });
}

std::string expanded(std::string_view class_path) { return join(expand_class_path(class_path), ":"); }

bool is_class_path_option(std::string_view name) {
  return name == "-cp" || name == "-classpath" || name == "--class-path";
}

// Says whether the launcher expands an argument that is an @file or the options of a #! line. That depends on where the
// argument comes from.
enum class Expansion { kNone, kFiles, kFilesAndScriptOptions };

// The launcher's arguments, with each @file and the options of a #! line replaced by their words when they are reached.
class LauncherArguments {
 public:
  LauncherArguments(std::span<const std::string> words, Expansion expansion) { prepend(words, expansion); }

  [[nodiscard]] bool empty() const { return words_.empty(); }
  // Whether the last word came from a #! line, directly or through a file.
  [[nodiscard]] bool is_in_script_options() const { return is_in_script_options_; }

  std::string next() {
    for (;;) {
      if (words_.empty()) throw Error("the command names no program, or ends in the middle of an option");
      Word word = std::move(words_.front());
      words_.pop_front();
      if (word.expansion == Expansion::kNone) return std::move(word.text);
      if (word.expansion == Expansion::kFilesAndScriptOptions) {
        is_in_script_options_ = word.text.starts_with("--source") && word.text.find(' ') != std::string::npos;
        if (is_in_script_options_) {
          prepend(split_script_options(word.text), Expansion::kFiles);
          continue;
        }
      }
      if (word.text.starts_with("@@")) return word.text.substr(1);
      if (!word.text.starts_with('@') || word.text.size() == 1) return std::move(word.text);
      prepend(split_argument_file(read_argument_file(word.text.substr(1))), Expansion::kNone);
    }
  }

  std::vector<std::string> rest() {
    std::vector<std::string> texts;
    for (Word& word : words_) texts.push_back(std::move(word.text));
    return texts;
  }

 private:
  struct Word {
    std::string text;
    Expansion expansion = Expansion::kNone;
  };

  // Only a regular file is read. What we read from a pipe would be missing if we then had to fall back to the real
  // java.
  std::string read_argument_file(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      throw Error(concat("the argument file ", path, " is not a regular file"));
    }
    file_bytes_ += status.st_size;
    if (file_bytes_ > kArgumentFileBytes) throw Error("the argument files are larger than 512 KB");
    return read_file(path);
  }

  void prepend(std::span<const std::string> words, Expansion expansion) {
    for (size_t count = words.size(); count > 0; --count) words_.push_front({words[count - 1], expansion});
  }

  std::deque<Word> words_;
  off_t file_bytes_ = 0;
  bool is_in_script_options_ = false;
};

class LauncherParser {
 public:
  LauncherParser(const Jdk& jdk, CommandKind kind) : jdk_(jdk), kind_(kind) {}

  void set_class_path(std::string_view class_path) { class_path_ = expanded(class_path); }

  // The VM itself reads two variables: JAVA_TOOL_OPTIONS before its other options, and _JAVA_OPTIONS after them.
  void read_vm_variable(const char* name) {
    const std::optional<std::string> value = variable(name);
    if (!value) return;
    vm_notices_ += concat("Picked up ", name, ": ", *value, '\n');
    for (std::string& option : split_option_variable(*value)) {
      // The launcher creates the main thread and never sees these variables. So under java, an -Xss here sets the stack
      // size of every thread except main.
      if (option.starts_with("-Xss")) throw Error(concat(name, " has ", option));
      add_vm_option(std::move(option));
    }
  }

  void read_launcher_variable() {
    const std::optional<std::string> value = variable("JDK_JAVA_OPTIONS");
    if (!value) return;
    command_.notices = concat("NOTE: Picked up JDK_JAVA_OPTIONS: ", *value, '\n');
    LauncherArguments arguments(split_option_variable(*value), Expansion::kFiles);
    while (!arguments.empty()) {
      read_word(arguments);
      if (is_named_ || program_.mode == LaunchMode::kJar) throw Error("JDK_JAVA_OPTIONS names the program");
    }
  }

  void read_command_line(LauncherArguments arguments) {
    while (!is_named_ && (kind_ != CommandKind::kRestore || !arguments.empty())) read_word(arguments);
    if (arguments.is_in_script_options()) throw Error("the options of a #! line name the program");
    program_.arguments = arguments.rest();
    if (asks_for_version(program_)) {
      // The launcher ignores most words after -version, but acts on some, such as -jar.
      if (!program_.arguments.empty()) throw Error(concat("more words follow ", program_.target));
      class_path_.reset();
    } else if (program_.mode == LaunchMode::kJar) {
      check_launchable_jar(program_.target);
      class_path_ = program_.target;
    } else if (program_.mode == LaunchMode::kClass) {
      class_path_ = class_path_.value_or(".");
      if (program_.target.ends_with(".java") && ::access(program_.target.c_str(), F_OK) == 0) {
        program_.mode = LaunchMode::kSource;
      }
    }
    if (program_.mode == LaunchMode::kSource) {
      if (jdk_.traits().announces_source_mode) command_.vm_options.emplace_back("-Dsun.java.launcher.mode=source");
      command_.vm_options.emplace_back("--add-modules=ALL-DEFAULT");
    }
  }

  JavaCommand finish() && {
    command_.notices += vm_notices_;
    program_.shown_class_path = class_path_.value_or("");
    // An empty class path means the working directory, unless the program is a module.
    if (program_.mode != LaunchMode::kModule || !program_.shown_class_path->empty()) {
      program_.class_path = split(*program_.shown_class_path, ':');
    }
    program_.shown_vm_options = command_.vm_options;
    std::erase(*program_.shown_vm_options, "-Dsun.java.launcher.mode=source");
    if (!command_.agents.empty()) prepare_for_agents();
    command_.program = std::move(program_);
    return std::move(command_);
  }

 private:
  void prepare_for_agents() {
    if (asks_for_version(program_)) throw Error("the command has an agent, but no program");
    // The VM adds this module for each -javaagent.
    const auto is_agent = [](const std::string& option) { return option.starts_with(kAgentOption); };
    std::ranges::replace_if(command_.vm_options, is_agent, "--add-modules=java.instrument");
    if (!coverage_jar_) return;
    // A template for the compiler has run the compiler, whose classes the agent would measure.
    if (program_.mode == LaunchMode::kSource || program_.target.starts_with("jdk.compiler")) {
      throw Error("a coverage agent has to see the compiler's classes being loaded");
    }
    command_.options_for_agents.push_back("-Dzygote.coverageAgent=" + *coverage_jar_);  // See CoverageAgent.java.
  }

  void read_word(LauncherArguments& arguments) {
    std::string word = arguments.next();
    if (!word.starts_with('-')) return name_program(std::move(word));

    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string name = word == "-p" ? "--module-path" : word.substr(0, equals);
    const auto value = [&] {
      std::string text = equals != std::string::npos ? word.substr(equals + 1) : arguments.next();
      if (text.starts_with('-') || (text.empty() && !is_class_path_option(name))) {
        throw Error(concat(name, " has no value"));
      }
      return text;
    };
    if ((word == "-version" || word == "--version") && kind_ == CommandKind::kOrdinary &&
        program_.mode == LaunchMode::kClass) {
      name_program(word);
    } else if (name == "-jar") {
      set_mode(LaunchMode::kJar);
    } else if (name == "-m" || name == "--module") {
      set_mode(LaunchMode::kModule);
      name_program(value());
      command_.vm_options.push_back("-Djdk.module.main=" + program_.target.substr(0, program_.target.find('/')));
    } else if (name == "--source") {
      set_mode(LaunchMode::kSource);
      add_vm_option("-Djdk.internal.javac.source=" + value());
    } else if (is_class_path_option(name)) {
      set_class_path(value());
    } else if (constexpr std::string_view kProperty = "-Djava.class.path="; name.starts_with(kProperty)) {
      class_path_ = name.substr(kProperty.size());
    } else if (std::ranges::find(kModuleOptions, name) != kModuleOptions.end()) {
      add_vm_option(concat(name, '=', value()));
    } else if (name != "-server" || jdk_.default_vm() != "server") {
      add_vm_option(std::move(word));
    }
  }

  void name_program(std::string target) {
    if (target.empty()) throw Error("the program's name is empty");
    program_.target = std::move(target);
    is_named_ = true;
  }

  void set_mode(LaunchMode mode) {
    if (program_.mode != LaunchMode::kClass) throw Error("the command has more than one of -jar, -m and --source");
    program_.mode = mode;
  }

  void add_vm_option(std::string option) {
    if (kind_ != CommandKind::kOrdinary) {
      if (option.starts_with(kCheckpointTo) || option.starts_with(kRestoreFrom)) return;
      if (const std::optional<std::string> reason = why_not_forkable(std::span(&option, 1))) throw Error(*reason);
    } else if (option.starts_with(kAgentOption)) {
      command_.agents.push_back(option.substr(kAgentOption.size()));
      if (const KnownAgent agent = recognize_agent(command_.agents.back()); agent.coverage_jar) {
        if (coverage_jar_) throw Error("the command has two coverage agents");
        coverage_jar_ = agent.coverage_jar;
      }
    } else if (!is_harmless_vm_option(option)) {
      const size_t end = option.starts_with("-D") ? option.find('=') : std::string::npos;  // a value may be a secret
      throw Error(why_not_forkable(std::span(&option, 1))
                      .value_or(option.substr(0, end) + " is not known to work in a forked VM"));
    }
    command_.vm_options.push_back(std::move(option));
  }

  const Jdk& jdk_;
  CommandKind kind_;
  JavaCommand command_;
  Program program_;
  std::optional<std::string> class_path_;
  std::optional<std::string> coverage_jar_;
  std::string vm_notices_;
  bool is_named_ = false;
};

// The javac launcher expands wildcards in the compiler's class path too.
std::vector<std::string> compiler_arguments(std::span<const std::string> arguments) {
  constexpr std::string_view kJoined = "--class-path=";
  std::vector<std::string> words;
  for (const std::string& word : arguments) {
    if (!words.empty() && is_class_path_option(words.back())) {
      if (word.starts_with("-J")) throw Error(concat(words.back(), " has no value"));
      words.push_back(expanded(word));
    } else if (word.starts_with(kJoined)) {
      words.push_back(concat(kJoined, expanded(word.substr(kJoined.size()))));
    } else if (!word.starts_with("-J")) {
      words.push_back(word);
    }
  }
  return words;
}

// Calls `visit` with each option, in the form that CommandOutline has. Returns whether a program follows.
bool visit_options(LauncherArguments arguments, const std::function<void(const std::string&)>& visit) {
  while (!arguments.empty()) {
    const std::string word = arguments.next();
    if (!word.starts_with('-') || word.starts_with("--module=")) return true;
    visit(is_one_of(kModuleOptions, word) && !arguments.empty() ? concat(word, '=', arguments.next()) : word);
    if ((is_class_path_option(word) || word == "-p" || word == "--source") && !arguments.empty()) arguments.next();
  }
  return false;
}

}  // namespace

JavaCommand parse_java_command(const Jdk& jdk, std::span<const std::string> arguments, CommandKind kind) {
  LauncherParser parser(jdk, kind);
  if (const std::optional<std::string> class_path = variable("CLASSPATH")) parser.set_class_path(*class_path);
  parser.read_vm_variable("JAVA_TOOL_OPTIONS");
  parser.read_launcher_variable();
  parser.read_command_line(LauncherArguments(arguments, Expansion::kFilesAndScriptOptions));
  parser.read_vm_variable("_JAVA_OPTIONS");
  return std::move(parser).finish();
}

JavaCommand parse_javac_command(const Jdk& jdk, std::span<const std::string> arguments) {
  constexpr std::string_view kCompiler = "jdk.compiler/com.sun.tools.javac.Main";
  std::vector<std::string> words;
  if (const auto class_path = variable("CLASSPATH")) words.push_back("-Denv.class.path=" + expanded(*class_path));
  words.insert(words.end(), {"-Dapplication.home=" + jdk.home, "--add-modules=ALL-DEFAULT", "-Xms8m"});
  for (const std::string& word : arguments) {
    if (word.starts_with("-J")) words.push_back(word.substr(2));
  }
  words.insert(words.end(), {"-m", std::string(kCompiler)});

  LauncherParser parser(jdk, CommandKind::kOrdinary);
  parser.read_vm_variable("JAVA_TOOL_OPTIONS");
  parser.read_command_line(LauncherArguments(words, Expansion::kNone));
  parser.read_vm_variable("_JAVA_OPTIONS");
  JavaCommand command = std::move(parser).finish();
  if (command.program.target != kCompiler || !command.program.arguments.empty())
    throw Error("a -J option is malformed");
  command.program.arguments = compiler_arguments(arguments);
  return command;
}

CommandOutline outline_java_command(std::span<const std::string> arguments) {
  CommandOutline outline;
  const auto note = [&outline](const std::string& word) { outline.options.push_back(word); };
  try {
    outline.names_program = visit_options(LauncherArguments(arguments, Expansion::kFilesAndScriptOptions), note);
  } catch (const Error&) {
    outline.names_program = true;  // The file may name one.
  }
  return outline;
}

bool is_informational(std::string_view tool, std::span<const std::string> arguments) {
  if (tool == "javac") {
    return std::ranges::all_of(arguments,
                               [](const std::string& word) { return is_one_of(kInformationalJavacOptions, word); });
  }
  bool only_asks = false;
  const auto note = [&only_asks](const std::string& word) { only_asks |= is_one_of(kInformationalJavaOptions, word); };
  try {
    return !visit_options(LauncherArguments(arguments, Expansion::kFilesAndScriptOptions), note) || only_asks;
  } catch (const Error&) {
    return only_asks;  // an argument file that we cannot read may name a program
  }
}

std::optional<CheckpointOptions> find_checkpoint_options(std::span<const std::string> arguments) {
  std::optional<CheckpointOptions> found;
  const auto note = [&found](const std::string& word) {
    CheckpointOptions options = found.value_or(CheckpointOptions());
    if (word.starts_with(kCheckpointTo)) options.checkpoint_to = word.substr(kCheckpointTo.size());
    if (word.starts_with(kRestoreFrom)) options.restore_from = word.substr(kRestoreFrom.size());
    if (options.checkpoint_to || options.restore_from) found = options;
  };
  const auto visit_variable = [&note](const char* name, Expansion expansion) {
    visit_options(LauncherArguments(split_option_variable(variable(name).value_or("")), expansion), note);
  };
  try {
    visit_variable("JAVA_TOOL_OPTIONS", Expansion::kNone);
    visit_variable("JDK_JAVA_OPTIONS", Expansion::kFiles);
    visit_options(LauncherArguments(arguments, Expansion::kFilesAndScriptOptions), note);
    visit_variable("_JAVA_OPTIONS", Expansion::kNone);
  } catch (const Error&) {
    return found;  // Whoever parses the command reports what is wrong with it.
  }
  return found;
}

}  // namespace zygote
