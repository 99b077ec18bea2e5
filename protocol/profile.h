#pragma once

// A profile says what real runs of a program have used. docs/profiles.md gives its format. A preload list has the same
// format, of which only the names of the classes count.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

struct ProfiledClass {
  std::string name;               // such as java.util.Map$Entry
  std::set<std::string> methods;  // the hot ones, such as hashCode()I
  std::string digest;             // of the class file; only the classes of a ProfiledLoader have one
  // Its lambdas and string concatenations that have been reached. Each is words that CallSites.java defines.
  std::set<std::string> call_sites;

  // Separates them by spaces.
  [[nodiscard]] std::string listed_methods() const;

  bool operator==(const ProfiledClass&) const = default;
};

// A class loader that the program has created itself.
struct ProfiledLoader {
  // An import from this loader is a class of the JDK or of the class path.
  static constexpr std::string_view kBuiltIn = "-";

  // FAMILY/VARIANT. The loaders of one family play the same part in different runs, with other jars.
  std::string key;
  std::map<std::string, int64_t> jars;         // that hold its classes, each with its time of modification
  std::map<std::string, std::string> imports;  // the classes that it got from other loaders, each with that one's key
  std::vector<ProfiledClass> classes;
  std::set<std::string> searched_jars;  // the other jars that it has opened; no image depends on them

  bool operator==(const ProfiledLoader&) const = default;
};

struct ProfileContents {
  std::vector<ProfiledClass> classes;  // of the JDK and the class path
  std::vector<ProfiledLoader> loaders;

  bool operator==(const ProfileContents&) const = default;
};

// Throws Error, giving the line, for anything that cannot be a class's name. It also throws Error if the file has more
// than 100,000 classes or 32 MB.
ProfileContents read_profile(const std::string& path);
std::vector<std::string> read_class_list(const std::string& path);

// Like read_profile(), but for a profile that apps add to. The result is empty if the file is missing, or was being
// written when the power failed.
ProfileContents read_learned_profile(const std::string& path);

// Adds what one run has used to the profile, which is created if need be. The file is left untouched if it has all of
// that already, or is full.
void add_to_profile(const std::string& path, const ProfileContents& run);

// Removes the loaders whose jars have changed since they were recorded. A jar that is rebuilt all the time would
// otherwise make every image out of date. Throws Error as read_profile() does.
void forget_changed_loaders(const std::string& path);

// Returns the time that ProfiledLoader::jars holds, in seconds since 1970, or 0 unless the path is a regular file's.
int64_t time_of_jar(const std::string& path);

// Takes the sizes of a profile when a template was built from it, and now. 1000 bytes are about 25 classes. A few more
// hot methods are found in every run, so a large profile has to grow by more.
inline bool is_worth_a_boot(uint64_t bytes_then, uint64_t bytes_now) {
  return bytes_now >= bytes_then + 1000 + bytes_then / 64;
}

}  // namespace zygote
