#include "protocol/image/verification.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "protocol/image/binary.h"
#include "protocol/image/conditions.h"

namespace zygote {
namespace {

// The image's path is left out, so that any path that leads to the cache will do.
std::string receipt_text(const Image& image, std::span<const FileStamp> stamps) {
  FileStamp own = image.stamp;
  own.path.clear();
  binary::Writer writer;
  writer.add(image.digest);
  writer.add(own);
  for (const FileStamp& stamp : stamps) writer.add(stamp);
  return digest_of(std::move(writer).take()) + '\n';
}

std::string describe_contents(const FileStamp& stamp) {
  struct stat status {};
  if (::stat(stamp.path.c_str(), &status) < 0) return "missing";
  if (S_ISDIR(status.st_mode)) {
    std::vector<std::string> names = stamp.ignores_contents() ? std::vector<std::string>() : folder_entries(stamp.path);
    std::ranges::sort(names);
    return concat("folder ", join(names, "/"));
  }
  if (!S_ISREG(status.st_mode)) return "special";
  const UniqueFd file(::open(stamp.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file ? digest_of_file(file.get()) : "unreadable";
}

}  // namespace

// The JDK shows programs the real paths of their jars, so a link must still lead to the same place.
std::string digest_of_input(const FileStamp& stamp) {
  stamp.wait_for_next_tick();
  std::string digest = digest_of(concat(canonical_path(stamp.path).value_or(""), '\0', describe_contents(stamp)));
  if (!stamp.is_current()) throw Error(concat(printable(stamp.path), " has changed"));
  return digest;
}

std::optional<std::vector<FileStamp>> check_receipt(const Image& image, const std::string& receipt) {
  const std::optional<std::string> text = read_trusted_file(receipt);
  if (!text) return std::nullopt;
  std::vector<FileStamp> stamps;
  stamps.reserve(image.tables.inputs.size());
  for (const ImageInput& input : image.tables.inputs) stamps.push_back(input.stamp.now());
  if (*text != receipt_text(image, stamps)) return std::nullopt;
  return stamps;
}

std::vector<FileStamp> compare_contents(const Image& image) {
  std::vector<FileStamp> stamps;
  for (const ImageInput& input : image.tables.inputs) {
    const FileStamp& stamp = stamps.emplace_back(input.stamp.now());
    if (stamp != input.stamp && digest_of_input(stamp) != input.digest) {
      throw Error(concat(printable(stamp.path), " has changed"));
    }
  }
  image.stamp.wait_for_next_tick();
  if (digest_of_file(image.file.get(), sizeof(ImageHeader)) != image.digest ||
      !image.stamp.is_of_open_file(image.file.get())) {
    throw Error(concat(image.stamp.path, " is damaged"));
  }
  return stamps;
}

void leave_receipt(const Image& image, std::span<const FileStamp> stamps, const std::string& receipt) {
  const std::string text = receipt_text(image, stamps);
  try {
    ::rmdir(receipt.c_str());  // rename() replaces anything but a folder.
    if (is_within_file_size_limit(text.size())) replace_file(receipt, text);
  } catch (const SystemError&) {
    return;  // The disk is full or read-only.
  }
}

void check_label(const Image& image, std::string_view key, std::span<const Condition> conditions) {
  if (image.tables.summary.key != key) throw Error(concat(image.stamp.path, " was saved for another template"));
  check_conditions(image.tables.conditions, conditions);
}

VerifiedImage verify_image(const ImagePlace& place, std::span<const Condition> conditions) {
  Image image = Image::open(place.image());
  check_label(image, place.key, conditions);
  std::optional<std::vector<FileStamp>> stamps = check_receipt(image, place.receipt());
  if (!stamps) {
    stamps = compare_contents(image);
    leave_receipt(image, *stamps, place.receipt());
  }
  return {std::move(image), *std::move(stamps)};
}

}  // namespace zygote
