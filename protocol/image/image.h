#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/file_stamp.h"
#include "base/unique_fd.h"
#include "protocol/image/tables.h"

namespace zygote {

// There is no image at the path.
class MissingImage : public Error {
 public:
  using Error::Error;
};

struct ImagePlace;

// An open image whose tables have been read. It may still not fit: see verification.h.
struct Image {
  // Throws MissingImage, or Error if the file is not a whole image or may have been written by another user.
  static Image open(const std::string& path);
  static Image read(const std::string& path, UniqueFd file);

  [[nodiscard]] ImagePlace place() const;

  UniqueFd file;
  FileStamp stamp;
  std::string digest;  // as the header gives it
  ImageTables tables;
};

// The files of one image in a cache folder.
struct ImagePlace {
  static constexpr std::string_view kImageEnding = ".image";

  std::string folder;
  std::string key;

  // Returns a place for each file in the folder whose name is a key and this ending.
  static std::vector<ImagePlace> all_in(const std::string& folder, std::string_view ending);

  // Removes the image and its receipt. Apps that run from it go on.
  void remove() const;

  [[nodiscard]] std::string file(std::string_view ending) const;
  [[nodiscard]] std::string image() const { return file(kImageEnding); }
  [[nodiscard]] std::string receipt() const { return file(".verified"); }
};

// Returns a short name for everything that `description` holds.
std::string image_key(std::string_view description);

// An image is code that runs with our rights. So it, its receipt and their folder must be our own or root's, and nobody
// else may be able to write to them.
bool is_trusted(const struct stat& status);
// Throws Error.
void check_is_trusted_folder(const std::string& path);
// Returns nothing unless the path holds a small regular file that is_trusted(). It never blocks.
std::optional<std::string> read_trusted_file(const std::string& path);

}  // namespace zygote
