#include "runtime/process/accounts.h"

#include <grp.h>
#include <pwd.h>

#include <vector>

#include "protocol/error.h"
#include "protocol/text.h"

namespace zygote {
namespace {

template <class Entry>
const Entry& find_entry(Entry* (*look_up)(const char*), const std::string& name, std::string_view kind) {
  const Entry* entry = name.find('\0') == std::string::npos ? look_up(name.c_str()) : nullptr;
  if (entry == nullptr) throw Error(concat("no ", kind, " \"", printable(name), '"'));
  return *entry;
}

std::vector<uint32_t> groups_of(const std::string& user, gid_t primary) {
  std::vector<gid_t> groups(1);
  int count = 1;
  while (::getgrouplist(user.c_str(), primary, groups.data(), &count) < 0) groups.resize(static_cast<size_t>(count));
  groups.resize(static_cast<size_t>(count));
  return groups;
}

}  // namespace

uint32_t find_uid(const std::string& user) {
  const auto number = parse_integer<uint32_t>(user);
  return number ? *number : find_entry(::getpwnam, user, "account").pw_uid;
}

uint32_t find_gid(const std::string& group) {
  const auto number = parse_integer<uint32_t>(group);
  return number ? *number : find_entry(::getgrnam, group, "group").gr_gid;
}

IdRange find_uids(const std::string& users) {
  if (users.find_first_not_of("0123456789- ") == std::string::npos) return parse_range(users);
  const uint32_t uid = find_uid(users);
  return {uid, uid};
}

void apply_account(Specialization& specialization) {
  const bool has_user = !specialization.user.empty();
  if (!has_user && (!specialization.uid || specialization.gid)) return;
  const uint32_t uid = has_user ? find_uid(specialization.user) : specialization.uid.value_or(0);
  const passwd* account = ::getpwuid(uid);
  const uint32_t primary = account != nullptr ? account->pw_gid : uid;
  if (!specialization.uid) specialization.uid = uid;
  if (!specialization.gid) specialization.gid = primary;
  if (has_user && account != nullptr && !specialization.groups)
    specialization.groups = groups_of(account->pw_name, primary);
}

}  // namespace zygote
