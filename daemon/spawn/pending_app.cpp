#include "daemon/spawn/pending_app.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

// The seals keep the app from growing the file at the daemon's expense.
UniqueFd make_heap_flag() {
  constexpr std::string_view kAction = "cannot watch the app's heap";
  UniqueFd flag = memory_file("heap flag");
  check(::ftruncate(flag.get(), 1), kAction);
  check(::fcntl(flag.get(), F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK), kAction);
  return flag;
}

}  // namespace

PendingApp::PendingApp(AdmittedRequest request, Preparation prepared, Moment arrived)
    : admitted(std::move(request)), preparation(std::move(prepared)), arrival(arrived) {
  if (admitted.request.watch_heap) admitted.descriptors.heap_flag = make_heap_flag();
}

std::optional<std::string> PendingApp::difference_from_source() const {
  const ResolvedTemplate& resolved = source->resolved();
  if (!resolved.warmth) return std::nullopt;
  const SpawnRequest& request = admitted.request;
  const Program& program = request.program;
  std::vector<std::string> class_path = resolved.spec.class_path;
  class_path.insert(class_path.end(), program.class_path.begin(), program.class_path.end());
  const auto* const warm = std::get_if<WarmTemplate>(&resolved.spec.kind);
  return find_difference(*resolved.warmth,
                         {.program = program,
                          .environment = request.environment,
                          .directory = admitted.directory(),
                          .class_path = program.shown_class_path.value_or(join(class_path, ":")),
                          .is_of_warmed_program = warm != nullptr && warm->command.front() == program.target,
                          .is_of_other_user = request.specialization.names_other_user_than(::geteuid())});
}

void PendingApp::assign_to_child(const std::string& log_socket, Child::Events events) {
  const ResolvedTemplate& resolved = source->resolved();
  ChildRequest child_request{
      .request = admitted.request, .record = records, .log_socket = log_socket, .replacement = admitted.replacement};
  Program& program = child_request.request.program;
  program.class_path.insert(program.class_path.begin(), resolved.later_class_path.begin(),
                            resolved.later_class_path.end());
  if (program.class_path.empty() && resolved.spec.class_path.empty() && program.mode == LaunchMode::kClass) {
    if (!admitted.may_run_any_code) throw Error("the daemon has no class path to find a permitted class on");
    program.class_path.emplace_back();  // an empty entry means the working directory, as under java
  }
  const std::vector<int> descriptors = admitted.descriptors.pack(child_request.request);
  child->assign(child_request, descriptors, std::move(events));
}

}  // namespace zygote
