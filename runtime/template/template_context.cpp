#include "runtime/template/template_context.h"

#include "base/text.h"
#include "protocol/frame.h"
#include "runtime/template/system_inputs.h"

namespace zygote {
namespace {

TemplateContext* the_context = nullptr;

std::map<std::string, FileStamp> stamp_each(const std::vector<std::string>& files) {
  std::map<std::string, FileStamp> stamps;
  for (const std::string& file : files) stamps.emplace(file, FileStamp::take(file));
  return stamps;
}

}  // namespace

TemplateContext::TemplateContext(int control_socket, TemplateSpec template_spec)
    : control(control_socket),
      spec(std::move(template_spec)),
      inputs(stamp_each(files_sought_at_start(spec))),
      vm(spec) {
  the_context = this;
}

TemplateContext& TemplateContext::instance() { return *the_context; }

void TemplateContext::report_progress(std::string message) const {
  if (control >= 0) send_frame(control, encode(BootEvent(BootProgress{std::move(message)})));
}

std::string TemplateContext::class_path_of(const Program& program) const {
  std::vector<std::string> entries = spec.class_path;
  entries.insert(entries.end(), program.class_path.begin(), program.class_path.end());
  return program.shown_class_path.value_or(join(entries, ":"));
}

void TemplateContext::watch_file(const std::string& path) {
  if (!inputs.contains(path)) inputs.emplace(path, FileStamp::take(path));
}

void TemplateContext::update_stamps(std::span<const FileStamp> stamps) {
  for (const FileStamp& stamp : stamps) {
    if (const auto input = inputs.find(stamp.path); input != inputs.end()) input->second = stamp;
  }
}

std::string boot_frame(const BootEvent& event) { return with_length_header(encode(event)); }

}  // namespace zygote
