#include "runtime/checkpoint/openers.h"

#include <fcntl.h>

#include <array>
#include <mutex>
#include <utility>

#include "Openers_jni.h"
#include "base/files.h"
#include "base/text.h"
#include "runtime/image/file_reads.h"
#include "runtime/image/redirect.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

// Where a function puts what it has made.
enum class Product { kResult, kPairInFirstArgument, kPairInFourthArgument, kPidInFirstArgument };

struct Maker {
  const char* name = nullptr;
  Product product = Product::kResult;
};

constexpr auto kMakers = std::to_array<Maker>({
    {"accept"},
    {"accept4"},
    {"dup"},
    {"inotify_init"},
    {"inotify_init1"},
    {"pipe", Product::kPairInFirstArgument},
    {"pipe2", Product::kPairInFirstArgument},
    {"posix_spawn", Product::kPidInFirstArgument},
    {"socket"},
    {"socketpair", Product::kPairInFourthArgument},
});

// Each of those functions takes at most six arguments, which are integers or pointers.
using MakerFunction = int(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

std::array<MakerFunction*, kMakers.size()> original_makers{};

// `subject` is as in an Obstacle.
void note_opener(int subject) {
  void* found = nullptr;
  if (TemplateContext::instance().vm.get()->GetEnv(&found, jni::kVersion) != JNI_OK) return;
  auto* const env = static_cast<JNIEnv*>(found);
  if (env->ExceptionCheck() == JNI_TRUE) return;
  try {
    internal::Openers::note(env, subject);
  } catch (const jni::PendingException&) {
    env->ExceptionClear();  // The heap or the stack is full, which the app will find out for itself.
  }
}

// A container's image may link a log to /dev/stdout, which is itself a link to one of these.
std::optional<int> stream_named(std::string path) {
  constexpr int kMostLinks = 8;
  for (int link = 0; link < kMostLinks && !path.empty(); ++link) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      if (path == concat("/proc/self/fd/", stream) || path == concat("/dev/fd/", stream)) return stream;
    }
    path = link_target(AT_FDCWD, path.c_str());
  }
  return std::nullopt;
}

struct StreamCopies {
  std::mutex mutex;
  std::map<int, int> stream_by_descriptor;
};

// This is never destroyed, because another thread may be in a hook when the process exits.
StreamCopies& stream_copies() {
  static auto* const instance = new StreamCopies;
  return *instance;
}

void note_opened_file(int fd, const char* path) {
  note_opener(fd);
  const std::optional<int> stream = stream_named(path);
  const std::scoped_lock lock(stream_copies().mutex);
  stream_copies().stream_by_descriptor.erase(fd);
  if (stream) stream_copies().stream_by_descriptor[fd] = *stream;
}

void note_opener_of_pair(intptr_t pair) {
  for (const int fd : std::span(reinterpret_cast<const int*>(pair), 2)) note_opener(fd);
}

template <size_t kIndex>
int maker_hook(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f) {
  const int result = original_makers[kIndex](a, b, c, d, e, f);
  constexpr Product kProduct = kMakers[kIndex].product;
  if (kProduct == Product::kResult && result >= 0) note_opener(result);
  if (kProduct == Product::kPairInFirstArgument && result == 0) note_opener_of_pair(a);
  if (kProduct == Product::kPairInFourthArgument && result == 0) note_opener_of_pair(d);
  if (kProduct == Product::kPidInFirstArgument && result == 0) note_opener(-*reinterpret_cast<const pid_t*>(a));
  return result;
}

template <size_t... kIndexes>
std::map<void*, void*> hooks_by_maker(std::index_sequence<kIndexes...> /*all*/) {
  ((original_makers[kIndexes] = reinterpret_cast<MakerFunction*>(find_c_function(kMakers[kIndexes].name))), ...);
  return {{reinterpret_cast<void*>(original_makers[kIndexes]), reinterpret_cast<void*>(maker_hook<kIndexes>)}...};
}

const std::map<void*, void*>& maker_hooks() {
  static const auto* const hooks = new auto(hooks_by_maker(std::make_index_sequence<kMakers.size()>()));
  return *hooks;
}

bool is_library_of_java_io(std::string_view library) {
  return TemplateContext::instance().vm.jdk().contains(library) &&
         (library.ends_with("/libjava.so") || library.ends_with("/libnet.so") || library.ends_with("/libnio.so"));
}

}  // namespace

void note_opened_files(const Jdk& jdk) {
  note_file_reads(jdk, note_opened_file);
  redirect_calls(is_library_of_java_io, maker_hooks());
}

std::vector<StreamCopy> copies_of_streams() {
  const std::scoped_lock lock(stream_copies().mutex);
  std::vector<StreamCopy> copies;
  for (const auto& [fd, stream] : stream_copies().stream_by_descriptor) copies.push_back({fd, stream});
  return copies;
}

void stop_noting_opened_files() {
  stop_noting_file_reads();
  undo_redirection(is_library_of_java_io, maker_hooks());
}

}  // namespace zygote
