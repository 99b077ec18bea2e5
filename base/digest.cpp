#include "base/digest.h"

#include <unistd.h>

#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

std::string in_hexadecimal(XXH128_hash_t hash) {
  XXH128_canonical_t bytes{};
  XXH128_canonicalFromHash(&bytes, hash);
  std::string text;
  for (const unsigned char byte : bytes.digest) text += hex_byte(static_cast<char>(byte));
  return text;
}

}  // namespace

std::string digest_of(std::string_view bytes) { return in_hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

std::string digest_of_file(int fd, uint64_t offset) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::vector<char> buffer(size_t{64} << 10U);
  while (const ssize_t size =
             check(TEMP_FAILURE_RETRY(::pread(fd, buffer.data(), buffer.size(), static_cast<off_t>(offset))),
                   "cannot read")) {
    XXH3_128bits_update(&state, buffer.data(), static_cast<size_t>(size));
    offset += static_cast<uint64_t>(size);
  }
  return in_hexadecimal(XXH3_128bits_digest(&state));
}

}  // namespace zygote
