#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

namespace zygote {

struct OpenDescriptor {
  int fd = -1;
  mode_t mode = 0;
  int status_flags = 0;
  std::string target;
};

// All but standard input, output and error.
std::vector<OpenDescriptor> open_descriptors();

// Throws Error, with the remedy, for anything of the kernel's that children would share with each other or lose.
// `own_descriptors` are the caller's to deal with.
void audit_process(std::span<const int> own_descriptors);

}  // namespace zygote
