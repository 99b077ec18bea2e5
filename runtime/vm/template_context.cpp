#include "runtime/vm/template_context.h"

#include "protocol/frame.h"

namespace zygote {
namespace {

TemplateContext* the_context = nullptr;

std::map<std::string, FileStamp> stamp_jdk(const std::string& home) {
  std::map<std::string, FileStamp> stamps;
  for (const char* file : {"/release", "/lib/modules", "/lib/server/libjvm.so"}) {
    stamps.emplace(home + file, FileStamp::take(home + file));
  }
  return stamps;
}

}  // namespace

TemplateContext::TemplateContext(int control_socket, BootSpec boot_spec)
    : control(control_socket), spec(std::move(boot_spec)), inputs(stamp_jdk(spec.java_home)), vm(spec) {
  the_context = this;
}

TemplateContext& TemplateContext::instance() { return *the_context; }

void TemplateContext::report_progress(std::string message) const {
  send_frame(control, encode(BootEvent(BootProgress{std::move(message)})));
}

void TemplateContext::watch_file(const std::string& path) {
  if (!inputs.contains(path)) inputs.emplace(path, FileStamp::take(path));
}

}  // namespace zygote
