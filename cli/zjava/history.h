#pragma once

// zjava keeps two records of the calls that had no image of their own: which keys they wanted, and why they fell
// back to the real java. Both records are limited in size, and an entry that cannot be written is dropped.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/zjava/folders.h"
#include "cli/zjava/template_key.h"

namespace zygote {

// Notes that the keys were wanted, and returns the first that had been wanted before, or null.
const TemplateKey* note_keys(const Folders& folders, std::span<const TemplateKey> keys);

struct Fallback {
  int64_t time = 0;     // seconds since 1970
  std::string program;  // the main class, jar or module; empty if the command was not understood
  std::string reason;
};

void note_fallback(const Folders& folders, const std::string& program, const std::string& reason);

// Returns the latest fallback for each pair of program and reason, newest first.
std::vector<Fallback> recent_fallbacks(const Folders& folders);

}  // namespace zygote
