// When an Inflater's input is a kept entry, zlib gets other input instead: the same data as one "stored" block, which
// is deflate's format for data that is not compressed. So zlib still keeps the state of the stream, and fills the
// caller's buffers piece by piece. The caller sees all of its input consumed by the call that ends the stream.

#include "runtime/template/inflated_entries.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "InflatedEntries_jni.h"
#include "base/digest.h"
#include "base/text.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/wrapped_natives.h"

namespace zygote {
namespace {

struct Entry {
  jint compressed_size = 0;
  std::string digest;  // of the compressed bytes
  std::string stored_block;
};

// Most other inputs are told apart by their last bytes, so they need not be hashed.
using Tail = uint64_t;

// This is never destroyed, because a thread may still inflate while exit() runs destructors. Only the template changes
// it, and before any of the program's code runs.
std::unordered_multimap<Tail, Entry>& entries() {
  static auto* const instance = new std::unordered_multimap<Tail, Entry>;
  return *instance;
}

// Inflater's native methods pack their results into one number.
struct Progress {
  static constexpr uint64_t kCountMask = 0x7fffffff;
  uint64_t bits;

  [[nodiscard]] jint consumed() const { return static_cast<jint>(bits & kCountMask); }
  [[nodiscard]] jint produced() const { return static_cast<jint>(bits >> 31U & kCountMask); }
  [[nodiscard]] bool is_finished() const { return (bits >> 62U & 1U) != 0; }
  [[nodiscard]] Progress with_consumed(jint count) const {
    return {(bits & ~kCountMask) | static_cast<uint64_t>(count)};
  }
};

struct Recording {
  bool is_on = false;
  const z_stream* stream = nullptr;  // Another stream may be running too, if the jar is within a jar.
  std::string input;
  std::string output;
  bool is_complete = false;
};

Recording& recording() {
  static auto* const instance = new Recording;
  return *instance;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other type for an address
z_stream& stream_at(jlong address) { return *reinterpret_cast<z_stream*>(static_cast<uintptr_t>(address)); }

// A stream with a header, which an entry of a jar does not have, starts with a checksum of 1.
bool is_new_and_raw(const z_stream& stream) { return stream.total_in == 0 && stream.adler == 0; }

Entry* find_entry(JNIEnv* env, jbyteArray input, jint offset, jint length) {
  constexpr jint kTailSize = sizeof(Tail);
  if (length < kTailSize) return nullptr;
  Tail tail = 0;
  env->GetByteArrayRegion(input, offset + length - kTailSize, kTailSize, reinterpret_cast<jbyte*>(&tail));
  for (auto [each, end] = entries().equal_range(tail); each != end; ++each) {
    Entry& entry = each->second;
    if (entry.compressed_size == length && entry.digest == digest_of(jni::to_bytes(env, input, offset, length))) {
      return &entry;
    }
  }
  return nullptr;
}

// zlib only passes a stream's `opaque` field to the allocator, which ignores it. So that field holds the entry.
// `inflate` takes the address and the length of its input. `offered` is the length of the caller's.
jlong copy_entry(z_stream& stream, jint offered, const auto& inflate) {
  const Entry& entry = *static_cast<const Entry*>(stream.opaque);
  const std::string_view rest = std::string_view(entry.stored_block).substr(stream.total_in);
  const auto address = static_cast<jlong>(reinterpret_cast<uintptr_t>(rest.data()));
  const Progress progress{static_cast<uint64_t>(inflate(address, static_cast<jint>(rest.size())))};
  if (progress.is_finished()) stream.opaque = nullptr;
  const jint consumed = progress.is_finished() ? std::min(offered, entry.compressed_size) : 0;
  return static_cast<jlong>(progress.with_consumed(consumed).bits);
}

// An Inflater's input and its output can each be in an array or at an address, so it has four native methods. Only the
// one for two arrays starts an entry, but a caller may change to another in the middle of it.
bool continues_entry(z_stream& stream) {
  if (stream.total_in == 0) stream.opaque = nullptr;
  return stream.opaque != nullptr;
}

jlong JNICALL address_to_address(JNIEnv* env, jobject self, jlong stream, jlong input, jint length, jlong output,
                                 jint room) {
  const auto inflate = [&](jlong source, jint size) {
    return original<address_to_address>(env, self, stream, source, size, output, room);
  };
  return continues_entry(stream_at(stream)) ? copy_entry(stream_at(stream), length, inflate) : inflate(input, length);
}

jlong JNICALL address_to_array(JNIEnv* env, jobject self, jlong stream, jlong input, jint length, jbyteArray output,
                               jint start, jint room) {
  const auto inflate = [&](jlong source, jint size) {
    return original<address_to_array>(env, self, stream, source, size, output, start, room);
  };
  return continues_entry(stream_at(stream)) ? copy_entry(stream_at(stream), length, inflate) : inflate(input, length);
}

jlong JNICALL array_to_address(JNIEnv* env, jobject self, jlong stream, jbyteArray input, jint offset, jint length,
                               jlong output, jint room) {
  if (continues_entry(stream_at(stream))) return address_to_address(env, self, stream, 0, length, output, room);
  return original<array_to_address>(env, self, stream, input, offset, length, output, room);
}

jlong JNICALL array_to_array(JNIEnv* env, jobject self, jlong address, jbyteArray input, jint offset, jint length,
                             jbyteArray output, jint start, jint room) {
  return jni::guard(env, [&] {
    z_stream& stream = stream_at(address);
    Recording& noted = recording();
    if (noted.is_on && noted.stream == nullptr && is_new_and_raw(stream)) noted.stream = &stream;
    if (stream.total_in == 0) {
      stream.opaque = !noted.is_on && is_new_and_raw(stream) ? find_entry(env, input, offset, length) : nullptr;
    }
    if (stream.opaque != nullptr) {
      return copy_entry(stream, length, [&](jlong source, jint size) {
        return original<address_to_array>(env, self, address, source, size, output, start, room);
      });
    }
    const jlong result = original<array_to_array>(env, self, address, input, offset, length, output, start, room);
    if (noted.is_on && noted.stream == &stream && env->ExceptionCheck() == JNI_FALSE) {
      const Progress progress{static_cast<uint64_t>(result)};
      noted.input += jni::to_bytes(env, input, offset, progress.consumed());
      noted.output += jni::to_bytes(env, output, start, progress.produced());
      noted.is_complete = progress.is_finished();
    }
    return result;
  });
}

// The header says that this is the last block and a stored one, and gives its length and that length's complement.
std::string as_stored_block(std::string_view data) {
  const auto low = static_cast<char>(data.size());
  const auto high = static_cast<char>(data.size() >> 8U);
  return concat('\1', low, high, static_cast<char>(~low), static_cast<char>(~high), data);
}

}  // namespace

namespace internal {

void InflatedEntries::intercept(JNIEnv* env, jclass inflater) {
  constexpr JdkNatives kJdk{"libzip.so", "Java_java_util_zip_Inflater_"};
  replace_natives(env, inflater,
                  std::array{kJdk.wrap<array_to_array>("inflateBytesBytes", "(J[BII[BII)J"),
                             kJdk.wrap<array_to_address>("inflateBytesBuffer", "(J[BIIJI)J"),
                             kJdk.wrap<address_to_array>("inflateBufferBytes", "(JJI[BII)J"),
                             kJdk.wrap<address_to_address>("inflateBufferBuffer", "(JJIJI)J")});
}

void InflatedEntries::startRecording(JNIEnv* /*env*/) { recording() = {.is_on = true}; }

void InflatedEntries::stopRecording(JNIEnv* /*env*/) { recording().is_on = false; }

void InflatedEntries::keepLast(JNIEnv* /*env*/) {
  const Recording last = std::exchange(recording(), {});
  if (!last.is_complete || last.input.size() < sizeof(Tail) || last.output.size() > UINT16_MAX) return;
  Tail tail = 0;
  last.input.copy(reinterpret_cast<char*>(&tail), sizeof tail, last.input.size() - sizeof tail);
  entries().emplace(tail,
                    Entry{static_cast<jint>(last.input.size()), digest_of(last.input), as_stored_block(last.output)});
}

}  // namespace internal

RegJNIRec inflated_entries_natives() { return REG_JNI(register_zygote_internal_InflatedEntries); }

}  // namespace zygote
