// When an Inflater's input is a kept entry, we copy the data and leave zlib idle. The caller can ask how much input
// each call has consumed, and we know that only at each step of the output. So if a call would end elsewhere, or the
// input changes, zlib catches up and takes over.

#include "runtime/template/inflated_entries.h"

#include <zlib.h>

#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "InflatedEntries_jni.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/wrapped_natives.h"

namespace zygote {
namespace {

struct KeptEntry {
  std::string compressed;
  std::string data;
  size_t step = 0;
  std::vector<jint> consumed_by_step;  // in total, once that step of the data is out
};

// Entries are found by the last bytes of their compressed form.
using Tail = uint64_t;

// This is never destroyed, because a thread may still inflate while exit() runs destructors. Only the template changes
// it, and before any of the program's code runs.
std::unordered_multimap<Tail, KeptEntry>& entries() {
  static auto* const instance = new std::unordered_multimap<Tail, KeptEntry>;
  return *instance;
}

// Inflater's native methods pack their results into one number: the bytes consumed, the bytes produced, and two flags.
jlong pack_result(uint64_t consumed, uint64_t produced, bool is_finished) {
  return static_cast<jlong>(consumed | produced << 31U | uint64_t{is_finished} << 62U);
}

jint consumed_in(jlong result) { return static_cast<jint>(static_cast<uint64_t>(result) & INT32_MAX); }

struct Recording {
  const z_stream* stream = nullptr;  // Another stream may be running too, if the jar is within a jar.
  std::string input;
};

std::optional<Recording>& recording() {
  static auto* const instance = new std::optional<Recording>;
  return *instance;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other type for an address
z_stream& stream_at(jlong address) { return *reinterpret_cast<z_stream*>(static_cast<uintptr_t>(address)); }

jlong address_of(const void* memory) { return static_cast<jlong>(reinterpret_cast<uintptr_t>(memory)); }

// A stream with a header, which an entry of a jar does not have, starts with a checksum of 1.
bool is_new_and_raw(const z_stream& stream) { return stream.total_in == 0 && stream.adler == 0; }

// zlib only passes a stream's `opaque` field to the allocator, which ignores it. So that field holds the entry that is
// being copied, and the totals say how far we are. Inflater.reset() clears the totals.
KeptEntry* entry_in_progress(const z_stream& stream) {
  return stream.total_in != 0 ? static_cast<KeptEntry*>(stream.opaque) : nullptr;
}

bool is_rest_of(const KeptEntry& entry, size_t consumed, JNIEnv* env, jbyteArray input, jint offset, jint length) {
  const std::string_view rest = std::string_view(entry.compressed).substr(consumed);
  return std::cmp_equal(rest.size(), length) && rest == jni::to_bytes(env, input, offset, length);
}

KeptEntry* find_entry(JNIEnv* env, jbyteArray input, jint offset, jint length) {
  constexpr jint kTailSize = sizeof(Tail);
  if (length < kTailSize) return nullptr;
  Tail tail = 0;
  env->GetByteArrayRegion(input, offset + length - kTailSize, kTailSize, reinterpret_cast<jbyte*>(&tail));
  for (auto [each, end] = entries().equal_range(tail); each != end; ++each) {
    if (is_rest_of(each->second, 0, env, input, offset, length)) return &each->second;
  }
  return nullptr;
}

// Returns nothing if only zlib knows the result of this call.
std::optional<jlong> copy_from(KeptEntry& entry, z_stream& stream, JNIEnv* env, jbyteArray output, jint start,
                               jint room) {
  const std::string_view piece = std::string_view(entry.data).substr(stream.total_out, static_cast<size_t>(room));
  const size_t end = stream.total_out + piece.size();
  const bool is_finished = end == entry.data.size();
  if (!is_finished && (end == 0 || end % entry.step != 0)) return std::nullopt;
  const auto consumed =
      is_finished ? entry.compressed.size() : static_cast<size_t>(entry.consumed_by_step.at(end / entry.step - 1));
  jni::copy_to_java(env, piece, output, start);
  stream.opaque = &entry;
  stream.total_out = end;
  return pack_result(consumed - std::exchange(stream.total_in, consumed), piece.size(), is_finished);
}

// An Inflater's input and its output can each be in an array or at an address, so it has four native methods. We copy
// only in the one for two arrays, but a caller may change to another in the middle of an entry.
// A dictionary replaces the data that the rest of the entry refers back to, so zlib must catch up before it gets one.
void catch_up(JNIEnv* env, jobject self, jlong address);

template <class Result, class... Buffers>
Result JNICALL leave_to_zlib(JNIEnv* env, jobject self, jlong stream, Buffers... buffers) {
  return jni::guard(env, [&] {
    catch_up(env, self, stream);
    return original<leave_to_zlib<Result, Buffers...>>(env, self, stream, buffers...);
  });
}

constexpr auto kAddressToAddress = leave_to_zlib<jlong, jlong, jint, jlong, jint>;
constexpr auto kAddressToArray = leave_to_zlib<jlong, jlong, jint, jbyteArray, jint, jint>;
constexpr auto kArrayToAddress = leave_to_zlib<jlong, jbyteArray, jint, jint, jlong, jint>;
constexpr auto kDictionaryInArray = leave_to_zlib<void, jbyteArray, jint, jint>;
constexpr auto kDictionaryAtAddress = leave_to_zlib<void, jlong, jint>;

void catch_up(JNIEnv* env, jobject self, jlong address) {
  z_stream& stream = stream_at(address);
  const KeptEntry* const entry = entry_in_progress(stream);
  stream.opaque = nullptr;
  if (entry == nullptr) return;
  std::string copied(std::exchange(stream.total_out, 0), '\0');
  stream.total_in = 0;
  original<kAddressToAddress>(env, self, address, address_of(entry->compressed.data()),
                              static_cast<jint>(entry->compressed.size()), address_of(copied.data()),
                              static_cast<jint>(copied.size()));
}

jlong JNICALL array_to_array(JNIEnv* env, jobject self, jlong address, jbyteArray input, jint offset, jint length,
                             jbyteArray output, jint start, jint room) {
  return jni::guard(env, [&] {
    z_stream& stream = stream_at(address);
    std::optional<Recording>& noted = recording();
    KeptEntry* entry = entry_in_progress(stream);
    if (entry != nullptr && !is_rest_of(*entry, stream.total_in, env, input, offset, length)) entry = nullptr;
    if (is_new_and_raw(stream)) {
      if (!noted) entry = find_entry(env, input, offset, length);
      if (noted && noted->stream == nullptr) noted->stream = &stream;
    }
    if (entry != nullptr) {
      if (const std::optional<jlong> result = copy_from(*entry, stream, env, output, start, room)) return *result;
    }
    catch_up(env, self, address);
    const jlong result = original<array_to_array>(env, self, address, input, offset, length, output, start, room);
    if (noted && noted->stream == &stream && env->ExceptionCheck() == JNI_FALSE) {
      noted->input += jni::to_bytes(env, input, offset, consumed_in(result));
    }
    return result;
  });
}

}  // namespace

namespace internal {

void InflatedEntries::intercept(JNIEnv* env, jclass inflater) {
  constexpr JdkNatives kJdk{"libzip.so", "Java_java_util_zip_Inflater_"};
  replace_natives(env, inflater,
                  std::array{kJdk.wrap<array_to_array>("inflateBytesBytes", "(J[BII[BII)J"),
                             kJdk.wrap<kArrayToAddress>("inflateBytesBuffer", "(J[BIIJI)J"),
                             kJdk.wrap<kAddressToArray>("inflateBufferBytes", "(JJI[BII)J"),
                             kJdk.wrap<kAddressToAddress>("inflateBufferBuffer", "(JJIJI)J"),
                             kJdk.wrap<kDictionaryInArray>("setDictionary", "(J[BII)V"),
                             kJdk.wrap<kDictionaryAtAddress>("setDictionaryBuffer", "(JJI)V")});
}

void InflatedEntries::startRecording(JNIEnv* /*env*/) { recording().emplace(); }

jni::LocalRef<jbyteArray> InflatedEntries::stopRecording(JNIEnv* env) {
  return jni::to_java_bytes(env, std::exchange(recording(), std::nullopt).value().input);
}

void InflatedEntries::keep(JNIEnv* env, jbyteArray compressed, jbyteArray data, jint step, jintArray consumed_by_step) {
  KeptEntry entry{jni::to_bytes(env, compressed), jni::to_bytes(env, data), static_cast<size_t>(step),
                  jni::to_ints(env, consumed_by_step)};
  if (entry.compressed.size() < sizeof(Tail)) return;
  Tail tail = 0;
  entry.compressed.copy(reinterpret_cast<char*>(&tail), sizeof tail, entry.compressed.size() - sizeof tail);
  entries().emplace(tail, std::move(entry));
}

}  // namespace internal

RegJNIRec inflated_entries_natives() { return REG_JNI(register_zygote_internal_InflatedEntries); }

}  // namespace zygote
