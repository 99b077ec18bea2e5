#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/image/verification.h"

namespace zygote {

// The folders in which zjava keeps its images. If the user's cache is read-only or root's, its images are still used,
// and anything new goes in a second folder.
class ImageCache {
 public:
  enum class Proof {
    kReceipt,               // This takes a stat() of each input.
    kContentsOfLargeImage,  // This is kContents if the image saves more time than that takes, and otherwise kReceipt.
    kContents,              // If there is no receipt, this reads the files, and leaves one.
  };

  ImageCache();

  // Throws MissingImage, or an Error that says why the key's image cannot be used.
  [[nodiscard]] VerifiedImage find(const std::string& key, std::span<const Condition> conditions, Proof proof) const;

  // Returns where this user writes the key's files, or nothing if no folder can be written.
  [[nodiscard]] std::optional<ImagePlace> own_place(const std::string& key) const;

  // The folder that can be written comes first.
  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }
  [[nodiscard]] const std::optional<std::string>& own_folder() const { return own_folder_; }

 private:
  [[nodiscard]] Image open(const std::string& key) const;

  std::optional<std::string> own_folder_;
  std::vector<std::string> folders_;
};

// Returns the path of a profile, and creates the folder for it. Throws Error.
std::string profile_path(const std::string& name);

}  // namespace zygote
