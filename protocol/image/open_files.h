#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/unique_fd.h"
#include "protocol/image/verification.h"

namespace zygote {

// The result is in the way of neither the image's descriptors nor the reserved ones. Throws Error.
UniqueFd move_above_saved_descriptors(UniqueFd file, const Image& image);

// The descriptors that the saved process had, made anew under their old numbers, and the inputs that the loader maps.
class OpenFiles {
 public:
  // Moves the image's own descriptor out of the way. Throws Error, naming what cannot be opened.
  explicit OpenFiles(VerifiedImage& verified);

  // Returns a descriptor for one of ImageTables::inputs.
  int input(uint32_t index);
  [[nodiscard]] const std::map<uint32_t, UniqueFd>& inputs() const { return inputs_; }

 private:
  UniqueFd recreate(const ImageDescriptor& descriptor, const SavedFile& file);
  UniqueFd recreate(const ImageDescriptor& descriptor, const SavedPipeEnd& end);
  void place(UniqueFd file, int number);

  const std::vector<FileStamp>& stamps_;
  std::map<int, UniqueFd> other_ends_of_pipes_;
  std::vector<UniqueFd> recreated_;
  std::map<uint32_t, UniqueFd> inputs_;
};

}  // namespace zygote
