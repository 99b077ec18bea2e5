#pragma once

// Preload lists and profiles have the same format, with one binary class name on each line. Blank lines and lines that
// start with # are skipped. A profile's first line also gives the version of its format.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace zygote {

// Throws Error, giving the line, for anything that cannot be a class's name. It also throws Error if the file has more
// than 100,000 names or 32 MB.
std::vector<std::string> read_class_list(const std::string& path);

// Like read_class_list(), but for a profile that apps add their classes to. The result is empty if the file is missing,
// or was being written when the power failed.
std::vector<std::string> read_learned_profile(const std::string& path);

// Adds the classes to the profile, which is created if need be. The file is left untouched if it already lists them
// all, or is full.
void add_to_profile(const std::string& path, std::span<const std::string> classes);

// Takes the sizes of a profile when a template was built from it, and now. 1000 bytes are about 25 classes.
inline bool is_worth_a_boot(uint64_t bytes_then, uint64_t bytes_now) { return bytes_now >= bytes_then + 1000; }

}  // namespace zygote
