#include "runtime/checkpoint/openers.h"

#include <array>
#include <utility>

#include "Openers_jni.h"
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
  note_file_reads(jdk, note_opener);
  redirect_calls(is_library_of_java_io, maker_hooks());
}

void stop_noting_opened_files() {
  stop_noting_file_reads();
  undo_redirection(is_library_of_java_io, maker_hooks());
}

}  // namespace zygote
