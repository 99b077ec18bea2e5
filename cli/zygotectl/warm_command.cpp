#include "cli/zygotectl/warm_command.h"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "base/environment.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/builder.h"
#include "cli/zjava/real_java.h"
#include "cli/zygotectl/script_run.h"

namespace zygote {
namespace {

void say(std::string_view line) { write_all(STDOUT_FILENO, concat(line, '\n')); }

void enter(const std::string& directory, const std::vector<std::string>& environment) {
  check(::chdir(directory.c_str()), concat("cannot change to ", directory));
  ::clearenv();
  // If a name comes twice, the first value is the one that getenv() finds.
  set_variables({environment.rbegin(), environment.rend()});
}

// This is also the program's name in zjava.json.
std::string target_of(const Program& program) {
  if (program.mode == LaunchMode::kJar) return canonical_path(program.target).value();
  if (program.mode != LaunchMode::kClass) throw Error("only a class or a jar can have a warm-up");
  return program.target;
}

std::string command_of(const Program& program) {
  std::ostringstream text;
  text << std::quoted(target_of(program));
  for (const std::string& word : program.arguments) text << ' ' << std::quoted(word);
  return text.str();
}

// The rest may hold secrets, which should be in neither the settings nor the image.
void keep_only_variables_read(std::vector<std::string>& environment, const Warmth& warmth) {
  if (warmth.whole_environment) return;
  std::erase_if(environment, [&warmth](const std::string& entry) {
    return std::ranges::count(warmth.variables, entry.substr(0, entry.find('=')), &Reading::name) == 0;
  });
}

ScriptRun fastest_run(const std::vector<std::string>& words, int count) {
  ScriptRun fastest = run_script(words);
  while (--count > 0) fastest.time = std::min(fastest.time, run_script(words).time);
  return fastest;
}

// Works in the directory and environment of the captured command.
class WarmUpMaker {
 public:
  explicit WarmUpMaker(CapturedCommand captured)
      : captured_(std::move(captured)),
        jdk_(jdk_of_tool({.path = captured_.java, .launcher = captured_.java})),
        command_(parse_java_command(jdk_, std::span(captured_.words).subspan(1))) {
    jdk_.require_supported();
    if (!command_.agents.empty()) throw Error("a command with -javaagent cannot have a warm-up");
  }

  void make(Trust trust) {
    say("Trying the command where it can change nothing, and watching what it reads...");
    WarmUp warm_up{.command = command_of(command_.program),
                   .directory = captured_.directory,
                   .environment = captured_.environment,
                   .trust = trust,
                   .rounds = 2};
    warmth_ = build(warm_up).warmth.value();
    cache_.own_place(key_).value().remove();
    if (const std::optional<std::string> difference = own_difference()) {
      throw Error(concat("no call could be warm: even this one differs from its warm-up in ", *difference));
    }
    keep_only_variables_read(warm_up.environment, warmth_);
    warm_up.rounds.reset();
    say("Warming up...");
    build(warm_up);
    say(concat("Saved the warm-up in ", save_warm_up(target_of(command_.program), warm_up)));
    say("A call is warm while these, and the files that the warm-up read, stay the same:");
    for (const std::string& line : describe_warmth(warmth_)) say("  " + line);
  }

  void show_gain() const {
    // The first runs from an image also record its classes and pages.
    constexpr int kRunsOfZjava = 8;
    std::vector<std::string> words = captured_.words;
    words.front() = captured_.java;
    const std::chrono::microseconds plain = fastest_run(words, 2).time;
    if (find_real_tool({.tool = "java"}).launcher != captured_.java) {
      ::setenv("PATH", concat(parent_folder(captured_.java), ':', variable("PATH").value_or("")).c_str(), 1);
    }
    words.front() = installed_file("bin/zjava");
    const std::chrono::microseconds warm = fastest_run(words, kRunsOfZjava).time;
    const auto tenths = 10 * plain / warm;
    say(concat("java takes ", plain.count() / 1000, " ms and zjava ", warm.count() / 1000, " ms: ", tenths / 10, '.',
               tenths % 10, " times as fast."));
  }

 private:
  // Returns nothing if the captured command itself is served by the warm image.
  [[nodiscard]] std::optional<std::string> own_difference() const {
    return find_difference(warmth_, {.program = command_.program,
                                     .environment = captured_.environment,
                                     .directory = captured_.directory,
                                     .class_path = command_.program.shown_class_path.value_or(""),
                                     .is_of_warmed_program = true});
  }

  ImageSummary build(const WarmUp& warm_up) {
    const RequestedTemplate requested = divide_command(jdk_, command_, warm_up).requested;
    const TemplateKey key = template_keys(requested).front();
    key_ = key.name;
    try {
      build_now({cache_, settings_, requested, key});
    } catch (const Error& error) {
      throw ProgramError(concat("no warm-up was set up, and zjava goes on without one:\n", error.what()));
    }
    return cache_.find(key_, requested.conditions, ImageCache::Proof::kContents).image.tables.summary;
  }

  CapturedCommand captured_;
  Jdk jdk_;
  JavaCommand command_;
  ImageCache cache_;
  ZjavaSettings settings_ = load_zjava_settings();
  std::string key_;
  Warmth warmth_;
};

}  // namespace

void set_up_warm_up(const ClientOptions& options, const std::vector<std::string>& operands) {
  const CapturedCommand captured = capture_java_command(operands);
  enter(captured.directory, captured.environment);
  WarmUpMaker maker(captured);
  maker.make(options.takes_any_arguments ? Trust::kAnyArguments : Trust::kSameOptions);
  maker.show_gain();
  if (!captured.came_through_zjava) {
    say(concat(printable(operands.front()), " does not use it yet: run `eval \"$(zygotectl env)\"` first."));
  }
}

}  // namespace zygote
