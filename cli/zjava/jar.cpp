#include "cli/zjava/jar.h"

#define ZLIB_CONST
#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

// A zip record: its signature, and its size without the name, extra field and comment that follow it.
struct ZipRecord {
  std::string_view signature;
  size_t size;
};

constexpr ZipRecord kEndRecord{"PK\5\6", 22};
constexpr ZipRecord kZip64EndRecord{"PK\6\6", 56};
constexpr ZipRecord kZip64Locator{"PK\6\7", 20};
constexpr ZipRecord kDirectoryRecord{"PK\1\2", 46};
constexpr ZipRecord kEntryRecord{"PK\3\4", 30};
constexpr std::string_view kManifestName = "META-INF/MANIFEST.MF";
constexpr size_t kLongestComment = 0xffff;
constexpr size_t kLongestManifest = size_t{8} << 20U;
constexpr size_t kUsualRead = 2048;  // the manifest is nearly always among the first entries

[[noreturn]] void reject_zip() { throw Error("it is not a plain zip file with a manifest"); }

template <class Number = size_t>
Number little_endian(std::string_view record, size_t offset, size_t size) {
  Number value = 0;
  for (size_t index = offset + size; index > offset; --index) {
    value = value << 8U | static_cast<unsigned char>(record.at(index - 1));
  }
  return value;
}

bool starts_with_record(std::string_view bytes, const ZipRecord& record) {
  return bytes.size() >= record.size && bytes.starts_with(record.signature);
}

// Removes the first record from these bytes of the central directory, and returns the name of its file.
std::string_view take_name(std::string_view& directory) {
  const size_t name_size = little_endian(directory, 28, 2);
  const std::string_view name = directory.substr(kDirectoryRecord.size, name_size);
  const size_t size =
      kDirectoryRecord.size + name_size + little_endian(directory, 30, 2) + little_endian(directory, 32, 2);
  directory.remove_prefix(std::min(size, directory.size()));
  return name;
}

// Returns an empty string if the manifest's record is not within these bytes of the central directory.
std::string find_manifest_record(std::string_view directory) {
  while (starts_with_record(directory, kDirectoryRecord)) {
    const std::string_view record = directory.substr(0, kDirectoryRecord.size);
    if (take_name(directory) == kManifestName) return std::string(record);
  }
  return {};
}

std::string inflated(std::string_view packed, size_t size) {
  std::string text(size, '\0');
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(size)};
  const bool whole = ::inflateInit2_(&stream, -MAX_WBITS, ZLIB_VERSION, sizeof stream) == Z_OK &&
                     ::inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  ::inflateEnd(&stream);
  if (!whole) reject_zip();
  return text;
}

class ZipFile {
 public:
  explicit ZipFile(const std::string& path) : file_(open_file(path, O_RDONLY | O_NONBLOCK)) {
    struct stat status {};
    if (::fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) reject_zip();
    size_ = static_cast<uint64_t>(status.st_size);
    find_directory();
  }

  [[nodiscard]] bool holds_only_manifest() const {
    if (directory_size_ > kUsualRead) return false;
    const std::string bytes = read(directory_offset_, directory_size_);
    for (std::string_view directory = bytes; starts_with_record(directory, kDirectoryRecord);) {
      if (const std::string_view name = take_name(directory); name != kManifestName && name != "META-INF/")
        return false;
    }
    return true;
  }

  // The launchers of older JDKs cannot read a manifest whose own size or offset is in a Zip64 field, so nor does this.
  [[nodiscard]] std::string manifest() const {
    std::string record = find_manifest_record(read(directory_offset_, std::min<uint64_t>(directory_size_, kUsualRead)));
    if (record.empty()) record = find_manifest_record(read(directory_offset_, directory_size_));
    if (record.empty()) reject_zip();
    const size_t method = little_endian(record, 10, 2);
    const size_t size = little_endian(record, 24, 4);
    const uint64_t entry_offset = origin_ + little_endian(record, 42, 4);
    const std::string entry = read(entry_offset, kEntryRecord.size);
    if (!starts_with_record(entry, kEntryRecord) || size > kLongestManifest || (method != 0 && method != Z_DEFLATED)) {
      reject_zip();
    }
    const uint64_t data_offset =
        entry_offset + entry.size() + little_endian(entry, 26, 2) + little_endian(entry, 28, 2);
    const std::string data = read(data_offset, little_endian(record, 20, 4));
    return method == Z_DEFLATED ? inflated(data, size) : data;
  }

 private:
  [[nodiscard]] std::string read(uint64_t offset, uint64_t size) const {
    if (offset > size_ || size > size_ - offset || size > INT32_MAX) reject_zip();
    std::string bytes(static_cast<size_t>(size), '\0');
    if (::pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes)) reject_zip();
    return bytes;
  }

  // The end record is the last thing in a zip file, except for a comment whose size the record gives.
  [[nodiscard]] uint64_t find_end_record() const {
    for (const uint64_t reach : {kEndRecord.size, kEndRecord.size + kLongestComment}) {
      const std::string tail = read(size_ - std::min(reach, size_), std::min(reach, size_));
      for (size_t length = kEndRecord.size; length <= tail.size(); ++length) {
        const std::string_view rest = std::string_view(tail).substr(tail.size() - length);
        if (starts_with_record(rest, kEndRecord) && kEndRecord.size + little_endian(rest, 20, 2) == length) {
          return size_ - length;
        }
      }
    }
    reject_zip();
  }

  // In a Zip64 file, a second end record with wider fields and its locator come just before the end record. Each field
  // of the end record then has either the same value, or all of its bits set.
  void find_directory() {
    constexpr size_t kZip64Size = kZip64EndRecord.size + kZip64Locator.size;
    const uint64_t end_offset = find_end_record();
    const size_t lead = end_offset >= kZip64Size ? kZip64Size : 0;
    const std::string bytes = read(end_offset - lead, lead + kEndRecord.size);
    const std::string_view end = std::string_view(bytes).substr(lead);
    const bool is_zip64 = lead > 0 && bytes.starts_with(kZip64EndRecord.signature) &&
                          bytes.substr(kZip64EndRecord.size).starts_with(kZip64Locator.signature);
    const auto field = [&](size_t offset, size_t size, size_t zip64_offset) {
      const auto narrow = little_endian<uint64_t>(end, offset, size);
      const uint64_t wide = is_zip64 ? little_endian<uint64_t>(bytes, zip64_offset, 8) : narrow;
      if (wide != narrow && narrow != (uint64_t{1} << 8 * size) - 1) reject_zip();
      return wide;
    };
    field(10, 2, 32);  // the number of files
    if (is_zip64 && little_endian(bytes, kZip64EndRecord.size + 4, 4) != little_endian(end, 4, 2))
      reject_zip();  // disks
    directory_size_ = field(12, 4, 40);
    directory_offset_ = end_offset - (is_zip64 ? kZip64Size : 0) - directory_size_;
    origin_ = directory_offset_ - field(16, 4, 48);
  }

  UniqueFd file_;
  uint64_t size_ = 0;
  uint64_t directory_offset_ = 0;
  uint64_t directory_size_ = 0;
  uint64_t origin_ = 0;  // Offsets count from the start of the zip data, which may follow a launch script.
};

std::vector<Attribute> main_section(std::string_view manifest) {
  std::vector<Attribute> attributes;
  while (!manifest.empty()) {
    const std::string_view line = manifest.substr(0, manifest.find_first_of("\r\n"));
    if (line.empty()) break;
    manifest.remove_prefix(line.size());
    if (manifest.empty()) throw Error("its manifest ends in the middle of a line");
    manifest.remove_prefix(manifest.starts_with("\r\n") ? 2 : 1);
    if (line.starts_with(' ') && !attributes.empty()) {
      attributes.back().value += line.substr(1);
      continue;
    }
    const std::string_view name = line.substr(0, line.find(':'));
    if (!line.substr(name.size()).starts_with(": ")) throw Error("its manifest is malformed");
    attributes.push_back({std::string(name), std::string(line.substr(name.size() + 2))});
  }
  return attributes;
}

void check_main_section(std::string_view manifest) {
  for (const Attribute& attribute : main_section(manifest)) {
    // The launcher's native code acts on the first two attributes below, and a child does not run that code. The JDK's
    // LauncherHelper acts on the third, but in a child that is too late: the agent would never see the template's
    // classes being loaded. The other attributes that LauncherHelper reads work unchanged in a child. They are
    // Main-Class, Add-Exports, Add-Opens, Enable-Native-Access and JavaFX-Application-Class.
    for (const char* name : {"SplashScreen-Image", "JRE-Version", "Launcher-Agent-Class"}) {
      if (attribute.is(name)) throw Error(concat("its manifest has ", name));
    }
  }
}

}  // namespace

bool Attribute::is(const char* wanted) const { return ::strcasecmp(name.c_str(), wanted) == 0; }

std::vector<Attribute> read_main_attributes(const std::string& path) { return main_section(ZipFile(path).manifest()); }

void check_launchable_jar(const std::string& path) {
  try {
    check_main_section(ZipFile(path).manifest());
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    throw Error(concat("cannot fork for ", path, ": ", error.what()));
  }
}

std::optional<LaunchAttributes> read_manifest_only_jar(const std::string& path) {
  try {
    const ZipFile jar(path);
    if (!jar.holds_only_manifest()) return std::nullopt;
    LaunchAttributes found;
    for (const Attribute& attribute : main_section(jar.manifest())) {
      if (attribute.is("Main-Class")) found.main_class = trim(attribute.value);
      if (attribute.is("Class-Path")) found.class_path = attribute.value;
    }
    return found;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace zygote
