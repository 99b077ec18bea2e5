#include "init/rc/input.h"

#include <array>

#include "protocol/error.h"
#include "protocol/text.h"

namespace zygote::init {

std::string read_at_most(const UniqueFd& file, size_t limit, const std::string& path) {
  const std::string action = concat("cannot read ", path);
  std::string text;
  std::array<char, 4096> buffer{};
  while (const ssize_t size = check(::read(file.get(), buffer.data(), buffer.size()), action)) {
    text.append(buffer.data(), static_cast<size_t>(size));
    if (text.size() > limit) throw Error(concat(path, " is over the limit of ", limit, " bytes"));
  }
  return text;
}

// Many systems give each user a group of their own, and a umask that lets it write.
bool others_may_write(const struct stat& status) {
  return (status.st_mode & S_IWOTH) != 0 || ((status.st_mode & S_IWGRP) != 0 && status.st_gid != ::getegid());
}

}  // namespace zygote::init
