#include "cli/zygotectl/explain_command.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>

#include "base/environment.h"
#include "base/files.h"
#include "base/jdk/linked_jdk.h"
#include "base/paths.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "cli/zjava/call_report.h"
#include "cli/zjava/program_name.h"
#include "cli/zygotectl/watched_run.h"
#include "protocol/image/binary.h"

namespace zygote {
namespace {

// What is said about a JVM. Those of which the same is said are shown once.
struct Explanation {
  std::string program;
  std::string outcome;
  std::vector<std::string> details;

  bool operator==(const Explanation&) const = default;
};

std::string counted(size_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

std::string first_few(const std::vector<std::string>& paths) {
  constexpr size_t kMostShown = 3;
  const std::string shown = join(std::span(paths).first(std::min(paths.size(), kMostShown)), ", ");
  return paths.size() > kMostShown ? concat(shown, " and ", paths.size() - kMostShown, " more") : shown;
}

bool is_shell_set_up() {
  const std::vector<std::string> places = places_of_tool("java");
  const auto first = std::ranges::find_if(places, [](const auto& place) { return ::access(place.c_str(), X_OK) == 0; });
  return first != places.end() && file_name(canonical_path(*first).value_or("")) == "zjava" &&
         jdk_behind_links(variable("JAVA_HOME").value_or(""));
}

Explanation explain_hit(const ExplainedCall& call, const ExplainedImage& image) {
  Explanation said{call.program, concat("ran from the ", image.is_warm ? "warm " : "", "image ", image.key)};
  said.details.push_back(concat(
      "preloaded: ", image.preloaded_classes, " classes",
      image.class_path.empty() ? "" : ", with " + counted(image.class_path.size(), "jar") + " of the class path"));
  std::vector<std::string> folders;
  std::vector<std::string> jars;
  for (const std::string& entry : call.class_path) {
    std::error_code ignored;
    if (std::ranges::count(image.class_path, entry) > 0) continue;
    (std::filesystem::is_directory(entry, ignored) ? folders : jars).push_back(entry);
  }
  if (!jars.empty()) {
    said.details.push_back("not preloaded: " + first_few(jars));
    said.details.emplace_back("faster: keep the class path the same from call to call, with jars that change last");
  }
  if (!folders.empty()) {
    said.details.push_back("not preloaded: " + first_few(folders));
    said.details.emplace_back("faster: pack a folder's classes into a jar, if they seldom change");
  }
  if (call.is_recorded) {
    said.details.emplace_back(
        "faster: run it again; this run recorded its classes, and the image grows if it lacks many");
  }
  if (!image.is_warm && call.can_have_warm_up) {
    said.details.emplace_back("faster: if it is a tool that you run often, try `zygotectl warm -- COMMAND`");
  }
  return said;
}

Explanation explain_miss(const ExplainedCall& call) {
  const std::string advice =
      !call.wrapper.empty() ? concat("have ", call.wrapper, " choose the JDK that `zygotectl env --print-home` prints")
      : call.is_recorded    ? "run it again in a few seconds; an image is being built from this run's classes"
                            : "remove that cause, if you can; zjava.md lists the causes under \"When real java runs\"";
  return {call.program,
          "reached zjava, but ran without an image",
          {"reason: " + call.reason.substr(0, call.reason.find('\n')), "faster: " + advice}};
}

Explanation explain_bypass(const SeenLauncher& launcher) {
  const std::string_view tool = file_name(launcher.path);
  const std::string advice = is_shell_set_up()
                                 ? concat("whatever starts it names that path; have it run $JAVA_HOME/bin/", tool)
                                 : "run `eval \"$(zygotectl env)\"` first";
  return {name_of_program(tool, launcher.arguments, ""),
          "never reached zjava",
          {"started as: " + launcher.path, "faster: " + advice}};
}

// The calls that reached zjava come first, in the order in which they began.
std::vector<Explanation> explain_jvms(const std::string& folder, std::map<pid_t, SeenLauncher> launchers) {
  std::vector<ExplainedCall> calls;
  for (const pid_t pid : numbered_entries(folder)) {
    launchers.erase(pid);
    try {
      calls.push_back(binary::decode<ExplainedCall>(read_file(concat(folder, '/', pid))));
    } catch (const Error&) {
      calls.push_back({.program = concat("process ", pid), .reason = "unknown; its zjava is of another release"});
    }
  }
  std::ranges::sort(calls, {}, &ExplainedCall::started_ns);
  std::vector<Explanation> all;
  all.reserve(calls.size() + launchers.size());
  for (const ExplainedCall& call : calls)
    all.push_back(call.image ? explain_hit(call, *call.image) : explain_miss(call));
  for (const auto& [pid, launcher] : launchers) all.push_back(explain_bypass(launcher));
  return all;
}

std::string describe_jvms(const std::string& command, const std::vector<Explanation>& all) {
  if (all.empty()) {
    return concat("zygotectl: ", printable(command), " never reached zjava, and no JVM was seen to start\n",
                  is_shell_set_up() ? "" : "  if it does run Java, run `eval \"$(zygotectl env)\"` first\n");
  }
  std::string text = concat("zygotectl: ", printable(command), " started ", counted(all.size(), "JVM"), '\n');
  for (auto each = all.begin(); each != all.end(); ++each) {
    if (std::find(all.begin(), each, *each) != each) continue;
    const auto times = std::count(each, all.end(), *each);
    text +=
        concat(printable(each->program), times > 1 ? concat(" (", times, " times)") : "", ": ", each->outcome, '\n');
    for (const std::string& line : each->details) text += concat("  ", printable(line), '\n');
  }
  return text;
}

int run_and_explain(const std::vector<std::string>& words) {
  const bool has_stderr = ::fcntl(STDERR_FILENO, F_GETFD) >= 0;
  const ScratchFolder folder;
  const WatchedRun run = run_and_watch(words, concat(kExplainVariable, '=', folder.path()));
  const std::string text = describe_jvms(words.front(), explain_jvms(folder.path(), run.launchers));
  // The status must be the command's even if nobody reads what we say.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  if (has_stderr) static_cast<void>(std::fputs(text.c_str(), stderr));
  return run.wait_status;
}

}  // namespace

void explain(const ClientOptions& /*options*/, const std::vector<std::string>& operands) {
  end_like(run_and_explain(operands));
}

}  // namespace zygote
