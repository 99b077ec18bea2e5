#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"

namespace zygote {

// Discards standard output while it exists, and sends standard error to a file.
class Silence {
 public:
  explicit Silence(int errors) {
    dup2(open_file("/dev/null", O_WRONLY).get(), STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() {
    for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) dup2(log_.get(), fd);
  }

 private:
  UniqueFd log_ = duplicate(STDERR_FILENO);
};

}  // namespace zygote
