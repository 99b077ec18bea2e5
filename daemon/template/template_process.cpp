#include "daemon/template/template_process.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/jdk/machine_limits.h"
#include "base/log/log.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "daemon/template/forked_child.h"
#include "daemon/template/installation.h"
#include "daemon/template/template_program.h"
#include "protocol/image/snapshot_offer.h"
#include "protocol/template/fingerprints.h"

namespace zygote {
namespace {

constexpr size_t kMaxUnloggedBytes = size_t{16} << 10;

// A path that is listed already keeps its stamp.
void add_inputs(std::vector<FileStamp>& inputs, std::vector<FileStamp> more) {
  for (FileStamp& input : more) {
    if (std::ranges::count(inputs, input.path, &FileStamp::path) == 0) inputs.push_back(std::move(input));
  }
}

void complete_recipe(ImageRecipe& recipe, std::span<const FileStamp> watched, const BootDone& done) {
  recipe.summary.preloaded_classes = done.preloaded_classes;
  recipe.summary.warmth = done.warmth;
  recipe.mappable_blocks = done.mappable_blocks;
  std::vector<ImageInput> inputs;
  for (const FileStamp& stamp : watched) inputs.push_back({.stamp = stamp, .is_watched = true});
  for (const FileStamp& stamp : done.files_read) inputs.push_back({.stamp = stamp});
  recipe.inputs.insert(recipe.inputs.begin(), inputs.begin(), inputs.end());
}

}  // namespace

TemplateProcess::TemplateProcess(EventLoop& loop, Reaper& reaper, Worker& saver, ResolvedTemplate resolved,
                                 Events events)
    : loop_(loop),
      reaper_(reaper),
      saver_(saver),
      resolved_(std::move(resolved)),
      limits_at_boot_(machine_limits()),
      events_(std::move(events)) {
  resolved_.spec.library_path = variable("LD_LIBRARY_PATH");
  const VerifiedImage* const image = resolved_.checkpoint ? resolved_.checkpoint.get() : resolved_.image();
  writer_.push(image != nullptr ? order_to_restore(*image) : order_to_boot());
  auto [control, template_control] = unix_socket_pair();
  auto [output, template_output] = unix_socket_pair();
  control_ = std::move(control);
  output_ = std::move(output);
  control_watch_.emplace(loop, control_.get());
  output_watch_.emplace(loop, output_.get());
  process_.emplace(reaper,
                   start_template_program({}, template_environment(resolved_.spec.java_home), template_control.get(),
                                          template_output.get()),
                   [this](const ProcessEnd& how) { end(how); });
  control_watch_->on_readable([this] {
    read_events();
    const Callback ready = events_.ready;
    if (is_ready_) ready();
  });
  output_watch_->on_readable([this] { read_output(); });
  send_order();
}

Frame TemplateProcess::order_to_boot() {
  check_installation(resolved_.spec);
  resolved_.spec.fingerprint = kTemplateFingerprint;
  if (auto* javac = std::get_if<JavacTemplate>(&resolved_.spec.kind)) javac->scratch_folder = scratch_.emplace().path();
  return {.payload = encode(resolved_.spec)};
}

// Zygote's own files are among the image's inputs, and the build is among its conditions. The stamps that were verified
// replace those that were taken earlier.
Frame TemplateProcess::order_to_restore(const VerifiedImage& verified) {
  std::vector<FileStamp> watched;
  for (size_t index = 0; index < verified.stamps.size(); ++index) {
    if (verified.image.tables.inputs[index].is_watched) watched.push_back(verified.stamps[index]);
  }
  add_inputs(watched, std::move(resolved_.inputs));
  resolved_.inputs = std::move(watched);
  return Frame::with_copies_of(
      encode(RestoreOrder{verified.image.stamp.path, verified.stamps, resolved_.checkpoint != nullptr}),
      std::array{verified.image.file.get()});
}

void TemplateProcess::send_order() {
  if (!writer_.flush(control_.get())) control_watch_->once_writable([this] { send_order(); });
}

void TemplateProcess::read_events() {
  while (const std::optional<Frame> frame = reader_.read(control_.get())) {
    BootEvent event = decode_boot_event(frame->payload);
    if (const auto* progress = std::get_if<BootProgress>(&event)) log::info(progress->message);
    if (const auto* failed = std::get_if<BootFailed>(&event)) failure_ = failed->message;
    if (auto* done = std::get_if<BootDone>(&event)) {
      finish_boot(std::move(*done));
      break;
    }
  }
  if (reader_.closed() || is_ready_) control_watch_->stop_reading();
}

void TemplateProcess::finish_boot(BootDone done) {
  try {
    if (resolved_.image() == nullptr) check_installation(resolved_.spec);  // an upgrade may have come during the boot
  } catch (const Error& error) {
    failure_ = error.what();
    return kill();
  }
  read_output();
  is_ready_ = true;
  scratch_.reset();
  log_output();
  preloaded_classes_ = done.preloaded_classes;
  resolved_.warmth = done.warmth;
  if (done.warmth) {
    for (const std::string& line : describe_warmth(*done.warmth)) log::info("the template depends on " + line);
  }
  if (resolved_.image() != nullptr) return;  // The rest tells of the files as they were when the image was saved.
  add_inputs(resolved_.inputs, std::move(done.inputs));
  if (done.warmth) {
    for (const FileStamp& file : done.files_read) log::debug(concat("the template depends on the file ", file.path));
    add_inputs(resolved_.inputs, done.files_read);
  }
  if (resolved_.cache) complete_recipe(resolved_.cache->recipe, resolved_.inputs, done);
}

void TemplateProcess::read_output() {
  std::array<char, 4096> buffer{};
  ssize_t size = 0;
  for (size_t total = 0;
       total < kMaxUnloggedBytes && (size = ::read(output_.get(), buffer.data(), buffer.size())) > 0;) {
    unlogged_output_.append(buffer.data(), static_cast<size_t>(size));
    total += static_cast<size_t>(size);
  }
  if (size == 0) output_watch_->stop_reading();
  if (is_ready_ || unlogged_output_.size() > kMaxUnloggedBytes) log_output();
}

void TemplateProcess::log_output() {
  for (const std::string& line : split(std::exchange(unlogged_output_, {}), '\n')) {
    if (!line.empty()) log::info(concat("template: ", line));
  }
}

void TemplateProcess::end(const ProcessEnd& how) {
  if (!is_ready_) read_events();
  read_output();
  std::string reason = failure_.empty() ? concat("the template ", how.describe()) : failure_;
  if (const std::string_view output = trim(unlogged_output_); !output.empty()) {
    reason += concat(reason.find('\n') == std::string::npos ? ": " : "\nIt had printed: ", output);
  }
  const auto ended = events_.ended;
  ended(reason);
}

// Returns our end of the fork's socket. The fork finds `first_bytes` waiting there.
UniqueFd TemplateProcess::ask_for_fork(char kind, std::string_view first_bytes) {
  auto [ours, theirs] = unix_socket_pair();
  write_all(ours.get(), first_bytes);
  if (send_with_descriptors(control_.get(), {&kind, 1}, std::array{theirs.get()}) == 0) {
    throw Error("the template is not taking requests");
  }
  return std::move(ours);
}

std::unique_ptr<Child> TemplateProcess::fork(const Plan& plan, Child::Events events) {
  UniqueFd socket = ask_for_fork(kForkChild, {reinterpret_cast<const char*>(&plan), sizeof plan});
  return std::make_unique<ForkedChild>(loop_, reaper_, loop_, std::move(socket), std::move(events));
}

PendingCall TemplateProcess::save(OnResult<std::string> then) {
  const auto socket = std::make_shared<UniqueFd>(ask_for_fork(kForkSnapshot, {}));
  const auto work = [socket, cached = resolved_.cache.value()] {
    const UniqueFd keeps_snapshot_alive = std::move(*socket);
    return save_image(keeps_snapshot_alive.get(), cached);
  };
  return saver_.run<std::string>(work, std::move(then));
}

bool TemplateProcess::is_backlogged(Callback caught_up) {
  pollfd room{.fd = control_.get(), .events = POLLOUT};
  if (TEMP_FAILURE_RETRY(::poll(&room, 1, 0)) != 0) return false;
  control_watch_->once_writable(std::move(caught_up));
  return true;
}

std::optional<std::string> TemplateProcess::changed_input() const {
  // A daemon that is out of descriptors cannot read the limits, which does not mean that they have changed.
  if (machine_limits() != limits_at_boot_ && try_read_file("/proc/self/cgroup")) {
    return "the limit on memory or processors";
  }
  const auto changed = std::ranges::find_if(
      resolved_.inputs, [](const FileStamp& input) { return !input.is_current() && !is_replaced_own_file(input); });
  return changed != resolved_.inputs.end() ? std::optional(changed->path) : std::nullopt;
}

}  // namespace zygote
