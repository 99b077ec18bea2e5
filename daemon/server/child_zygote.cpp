#include "daemon/server/child_zygote.h"

#include "base/files.h"
#include "base/jdk/boot_environment.h"
#include "base/json/fields.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr int kConfigDescriptor = 3;

json::Value grant_for_requester(const SpawnRequest& request, const android::ChildZygote& wanted, const Rights& rights) {
  std::vector<std::string> ids;
  for (const std::optional<uint32_t>& id : {request.specialization.uid, request.specialization.gid}) {
    if (id) ids.push_back(concat(*id));
  }
  if (wanted.first_uid && wanted.last_uid) ids.push_back(concat(*wanted.first_uid, '-', *wanted.last_uid));
  return {{"users", rights.peer().uid}, {"run_as", ids}};
}

json::Value config_like(const ResolvedTemplate& parent, const Program& program) {
  const auto list = [](const std::vector<std::string>& items) { return json::write(items, json::Defaults::kWrite); };
  const TemplateSpec& spec = parent.spec;
  std::vector<std::string> class_path = spec.class_path;
  class_path.insert(class_path.end(), parent.later_class_path.begin(), parent.later_class_path.end());
  std::vector<std::string> command = program.arguments;
  command.insert(command.begin(), program.target);
  return {{"java_home", json::from_bytes(spec.java_home)},
          {"class_path", list(class_path)},
          {"vm_options", list(spec.vm_options)},
          {"platform", spec.platform},
          {"native_libraries", list(spec.native_libraries)},
          {"preload", json::from_bytes(spec.preload)},
          {"profile", json::from_bytes(spec.profile && !spec.learns() ? spec.profile->path : "")},
          {"start", list(command)},
          {"warm_up_trust", "full"}};
}

}  // namespace

void make_child_zygote(AdmittedRequest& admitted, const android::ChildZygote& wanted, const Rights& rights,
                       const TemplateKeeper& keeper) {
  if (!rights.may_run_any_code()) throw Denied("you may run only some classes, and so no child zygote");
  if (!keeper.config().restore.empty()) throw Error("a daemon that serves a checkpoint has no child zygotes");
  if (keeper.serving() == nullptr) throw Error("the template is not ready");
  SpawnRequest& request = admitted.request;
  json::Value config = config_like(keeper.serving()->resolved(), request.program);
  config["allow"] = json::Value::array({grant_for_requester(request, wanted, rights)});
  const UniqueFd& file = admitted.descriptors.numbered[kConfigDescriptor] = memory_file("configuration");
  write_all(file.get(), json::print(config));

  request.environment = boot_environment();
  // Only ambient capabilities outlast an exec().
  request.specialization.ambient_capabilities = request.specialization.capabilities;
  admitted.replacement = {installed_file("bin/zygoted"), "--config", concat("/proc/self/fd/", kConfigDescriptor),
                          "--android-socket", concat('@', wanted.socket)};
}

}  // namespace zygote
