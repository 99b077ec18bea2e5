#include "init/rc/dependencies.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace zygote::init {
namespace {

const ServiceSpec* find_spec(const Script& script, const std::string& name) {
  const auto found = std::ranges::find(script.services, name, &ServiceSpec::name);
  return found != script.services.end() ? &*found : nullptr;
}

bool leads_to(const Script& script, const std::string& first, const std::string& goal) {
  std::set<std::string> seen;
  for (Words open{first}; !open.empty();) {
    const std::string name = std::move(open.back());
    open.pop_back();
    if (name == goal) return true;
    const ServiceSpec* service = find_spec(script, name);
    if (service == nullptr || !seen.insert(name).second) continue;
    open.insert(open.end(), service->after.begin(), service->after.end());
  }
  return false;
}

}  // namespace

void check_dependencies(Script& script, bool is_complete) {
  for (ServiceSpec& service : script.services) {
    const auto fail = [&](const std::string& cause) {
      script.errors.push_back(concat(service.origin, ": service ", service.name, ": after: ", cause));
      service.defective = true;
    };
    for (const std::string& name : service.after) {
      if (is_complete && find_spec(script, name) == nullptr) fail(concat("there is no service \"", name, '"'));
      if (leads_to(script, name, service.name)) fail(concat(name, " waits for ", service.name, " in turn"));
    }
  }
}

}  // namespace zygote::init
