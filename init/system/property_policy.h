#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace zygote::init {

// Who may set which property. Anyone may read. Root and init's own user may set any, and others what they are granted.
class PropertyPolicy {
 public:
  // Each grant is USER:PATTERN, with a shell's wildcards. A control is matched as in "ctl.start:SERVICE". Throws Error.
  explicit PropertyPolicy(const std::vector<std::string>& grants);

  // Throws Error if the user may not.
  void check_set(uid_t user, const std::string& name, const std::string& value) const;

  static bool is_trusted(uid_t user);

 private:
  struct Grant {
    uid_t user;
    std::string pattern;
  };
  std::vector<Grant> grants_;
};

}  // namespace zygote::init
