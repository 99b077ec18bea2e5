#include "daemon/template/warm_up_check.h"

#include <fcntl.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/text.h"

namespace zygote {
namespace {

// Shows a few lines of each text, starting with the first line that differs.
std::string show_difference(std::string_view stream, const std::string& exact, const std::string& warm) {
  if (exact == warm) return {};
  const std::vector<std::string> exact_lines = split(exact, '\n');
  const std::vector<std::string> warm_lines = split(warm, '\n');
  const auto same = static_cast<size_t>(std::ranges::mismatch(exact_lines, warm_lines).in1 - exact_lines.begin());
  const auto excerpt = [same](std::string_view label, std::span<const std::string> lines) {
    constexpr size_t kShownLines = 4;
    if (lines.back().empty()) lines = lines.first(lines.size() - 1);
    std::string text = lines.size() <= same ? concat("\n  ", label, "(nothing more)") : "";
    for (size_t at = same; at < std::min(lines.size(), same + kShownLines); ++at) {
      text += concat("\n  ", label, printable(lines[at].substr(0, 200)));
    }
    return text;
  };
  return concat('\n', stream, ", from line ", same + 1, ':', excerpt("exact: ", exact_lines),
                excerpt("warm:  ", warm_lines));
}

}  // namespace

WarmUpCheck::WarmUpCheck(TemplateHost& host, Template& warm, Verdict verdict)
    : warm_(warm), verdict_(std::move(verdict)) {
  // The exact template keeps what the command needs in order to run, such as the native libraries.
  TemplateSpec exact = warm.resolved().spec;
  exact.kind = ExactTemplate{};
  exact.profile.reset();
  exact.preload.clear();
  exact.may_be_saved = false;
  // The two runs take turns, because the command may write a file.
  const auto run_both = [this] {
    run_in(*exact_, [this](Outcome of_exact) {
      run_in(warm_, [this, of_exact = std::move(of_exact)](const Outcome& of_warm) { compare(of_exact, of_warm); });
    });
  };
  exact_ =
      host.boot({.spec = exact}, {.ready = run_both, .ended = [this](const std::string& reason) { conclude(reason); }});
}

void WarmUpCheck::run_in(Template& source, std::function<void(Outcome)> then) {
  const std::vector<std::string>& command = std::get<WarmTemplate>(warm_.resolved().spec.kind).command;
  SpawnRequest request{.program = {.target = command.front(), .arguments = {command.begin() + 1, command.end()}},
                       .environment = boot_environment()};
  const auto exited = [this, then = std::move(then)](const ProcessEnd& end) {
    then({.output = read_from_start(descriptors_.numbered.at(STDOUT_FILENO).get()),
          .errors = read_from_start(descriptors_.numbered.at(STDERR_FILENO).get()),
          .end = end.describe()});
  };
  const Child::Events events{
      .started = [] {}, .failed = [this](const ChildFailure& failure) { conclude(failure.message); }, .exited = exited};
  try {
    descriptors_.numbered[STDOUT_FILENO] = memory_file("output");
    descriptors_.numbered[STDERR_FILENO] = memory_file("errors");
    descriptors_.directory = open_file(".", O_PATH | O_DIRECTORY);
    const std::vector<int> list = descriptors_.pack(request);
    child_ = source.fork({}, events);
    child_->assign({.request = request}, list, events);
  } catch (const Error& error) {
    conclude(error.what());
  }
}

void WarmUpCheck::compare(const Outcome& exact, const Outcome& warm) {
  const std::string difference = show_difference("standard output", exact.output, warm.output) +
                                 show_difference("standard error", exact.errors, warm.errors) +
                                 show_difference("the end", exact.end, warm.end);
  if (difference.empty()) return conclude(std::nullopt);
  conclude(
      concat("the warm-up changes the program's result, so it cannot be used; a profile would be safe", difference));
}

void WarmUpCheck::conclude(std::optional<std::string> refusal) {
  const Verdict verdict = verdict_;
  verdict(std::move(refusal));
}

}  // namespace zygote
