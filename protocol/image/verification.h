#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/image/image.h"

// An image fits if its conditions hold, and if it and all of its inputs have the contents that they had when it was
// saved. Reading all that takes longer than starting a JVM. So whoever has read it leaves a receipt, which holds the
// stamps that the files had then. While the stamps stay the same, the contents are the same.

namespace zygote {

// An image that is known to fit, with the stamps that its inputs have now.
struct VerifiedImage {
  Image image;
  std::vector<FileStamp> stamps;
};

// Returns the stamps of the image's inputs if the receipt is for them and for this image.
std::optional<std::vector<FileStamp>> check_receipt(const Image& image, const std::string& receipt);

// Reads the image, and each input whose stamp is not the one that the template found. Returns the stamps of the inputs.
// Throws Error, naming a file that has changed.
std::vector<FileStamp> compare_contents(const Image& image);

// A receipt that cannot be written is no error. The contents are then compared again next time.
void leave_receipt(const Image& image, std::span<const FileStamp> stamps, const std::string& receipt);

// Throws Error unless the image was saved under this key, in the same conditions.
void check_label(const Image& image, std::string_view key, std::span<const Condition> conditions);

// Does all of the above as far as necessary. Throws MissingImage, or an Error that says why the image does not fit.
VerifiedImage verify_image(const ImagePlace& place, std::span<const Condition> conditions);

// Returns a digest of what a program could find at the stamp's path. Throws Error if the stamp is out of date by then.
std::string digest_of_input(const FileStamp& stamp);

}  // namespace zygote
