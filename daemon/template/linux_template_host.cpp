#include "daemon/template/linux_template_host.h"

#include <filesystem>

#include "daemon/template/template_process.h"

namespace zygote {

PendingCall LinuxTemplateHost::resolve(const Config& config, OnResult<ResolvedTemplate> then) {
  return worker_.run<ResolvedTemplate>([config] { return resolve_template(config); }, std::move(then));
}

std::unique_ptr<Template> LinuxTemplateHost::boot(ResolvedTemplate resolved, Template::Events events) {
  return std::make_unique<TemplateProcess>(loop_, reaper_, saver_, std::move(resolved), std::move(events));
}

uint64_t LinuxTemplateHost::file_size(const std::string& path) const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace zygote
