#pragma once

#include <sys/types.h>

#include <string>

#include "base/unique_fd.h"

namespace zygote {

// Reads a service's log from its two files, while init may be adding to one and renaming it. The files' modes decide
// who may do that. These functions throw Error.
class LogFiles {
 public:
  LogFiles(std::string path, uid_t user_of_init) : path_(std::move(path)), user_of_init_(user_of_init) {}

  // Writes what the log has gained since the last call.
  void copy_new_lines(int output);
  // Goes on doing that whenever the log changes.
  [[noreturn]] void follow(int output);

 private:
  std::string path_;
  uid_t user_of_init_;
  UniqueFd reading_;  // the file that was copied last, at the position where that copy ended
};

}  // namespace zygote
