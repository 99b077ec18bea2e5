#include "protocol/image/checkpoint.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

// The file is a list of fields, each followed by a NUL: this heading, the JDK, the directory, the digest and the
// arguments.
constexpr std::string_view kCommandHeading = "zygote command 2";

std::string command_file(const std::string& folder) { return place_of_checkpoint(folder).file(".command"); }

}  // namespace

void SavedCommand::remove(const std::string& folder) { ::unlink(command_file(folder).c_str()); }

std::optional<SavedCommand> SavedCommand::read(const std::string& folder) {
  struct stat status {};
  if (::stat(folder.c_str(), &status) < 0 || !is_trusted(status)) return std::nullopt;
  const std::vector<std::string> fields = split(read_trusted_file(command_file(folder)).value_or(""), '\0');
  if (fields.size() < 5 || fields.front() != kCommandHeading || !fields.back().empty()) return std::nullopt;
  return SavedCommand{fields[1], fields[2], fields[3], {fields.begin() + 4, fields.end() - 1}};
}

void SavedCommand::write(const std::string& folder) const {
  std::string text = concat(kCommandHeading, '\0', java_home, '\0', directory, '\0', digest, '\0');
  for (const std::string& argument : arguments) text += concat(argument, '\0');
  const std::string path = command_file(folder);
  const std::string draft = path + ".new";
  const UniqueFd file = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600);
  write_all(file.get(), text);
  check(::fsync(file.get()), "cannot write " + path);
  check(std::rename(draft.c_str(), path.c_str()), "cannot write " + path);
  check(::fsync(open_file(folder, O_RDONLY).get()), "cannot write " + path);
}

}  // namespace zygote
