// The template hides each class of the profile until the program asks for it. HotSpot looks up a loaded class by the
// hash of its name, and then compares the addresses of the Symbol objects that hold the names. So if a class's name
// points to a copy of its Symbol, no lookup finds the class, although it keeps its place in HotSpot's table.

#include "runtime/template/hidden_classes.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "HiddenClasses_jni.h"
#include "runtime/hotspot/metadata.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/template/host_natives.h"
#include "runtime/template/template_context.h"

namespace zygote {
namespace {

class HiddenClass {
 public:
  explicit HiddenClass(std::byte* metadata) {
    static const size_t name_offset = field_offset({"Klass"}, "_name");
    static const size_t length_offset = field_offset({"Symbol"}, "_length");
    static const size_t text_offset = field_offset({"Symbol"}, "_body");
    static const size_t count_offset = field_offset({"Symbol"}, "_hash_and_refcount");
    constexpr uint32_t kNeverFreed = 0xffff;  // HotSpot never frees a Symbol that has this reference count.
    name_ = &field_at<std::byte*>(metadata, name_offset);
    symbol_ = *name_;
    // The copy has one extra byte, because HotSpot's hash reads the first two bytes even of a one-letter name.
    const size_t size = text_offset + field_at<uint16_t>(symbol_, length_offset) + 1;
    copy_.assign(symbol_, symbol_ + size);
    field_at<uint32_t>(copy_.data(), count_offset) |= kNeverFreed;
  }

  void hide() { name().store(copy_.data()); }
  void reveal() { name().store(symbol_); }
  [[nodiscard]] bool is_hidden() const { return name().load() != symbol_; }

 private:
  [[nodiscard]] std::atomic_ref<std::byte*> name() const { return std::atomic_ref(*name_); }

  std::byte** name_ = nullptr;
  std::byte* symbol_ = nullptr;
  std::vector<std::byte> copy_;
};

// The VM may read a name while exit() runs destructors, so this is never destroyed.
std::vector<HiddenClass>& hidden_classes() {
  static auto* const classes = new std::vector<HiddenClass>;
  return *classes;
}

std::atomic<size_t> revealed_count = 0;

// Calls one of libinstrument's functions that list classes, and removes the hidden classes from the result. The library
// is always loaded by the time that a Java agent can call these functions.
template <class... Arguments>
jobjectArray list_visible_classes(const char* function, JNIEnv* env, jobject self, Arguments... arguments) {
  return jni::guard(env, [&] {
    using List = jobjectArray(JNIEnv*, jobject, Arguments...);
    List* const list = TemplateContext::instance().vm.jdk_function<List>("libinstrument.so", function);
    const jni::LocalRef<jobjectArray> all = jni::adopt(env, list(env, self, arguments...));
    return internal::HiddenClasses::withoutHidden(env, all.get());
  });
}

jobjectArray JNICALL list_loaded_classes(JNIEnv* env, jobject self, jlong agent) {
  return list_visible_classes("Java_sun_instrument_InstrumentationImpl_getAllLoadedClasses0", env, self, agent);
}

jobjectArray JNICALL list_initiated_classes(JNIEnv* env, jobject self, jlong agent, jobject loader) {
  return list_visible_classes("Java_sun_instrument_InstrumentationImpl_getInitiatedClasses0", env, self, agent, loader);
}

}  // namespace

size_t count_revealed_classes() { return revealed_count; }

namespace internal {

jint HiddenClasses::add(JNIEnv* env, jclass type) {
  hidden_classes().emplace_back(VmClass::of(env, type).address());
  return static_cast<jint>(hidden_classes().size() - 1);
}

void HiddenClasses::hideEach(JNIEnv* /*env*/) {
  for (HiddenClass& each : hidden_classes()) each.hide();
  revealed_count = 0;
}

void HiddenClasses::reveal(JNIEnv* /*env*/, jint number) {
  hidden_classes().at(static_cast<size_t>(number)).reveal();
  ++revealed_count;
}

bool HiddenClasses::isHidden(JNIEnv* /*env*/, jint number) {
  return hidden_classes().at(static_cast<size_t>(number)).is_hidden();
}

void HiddenClasses::interceptClassLists(JNIEnv* env, jclass instrumentation) {
  replace_natives(env, instrumentation,
                  std::array{jni::native_method("getAllLoadedClasses0", "(J)[Ljava/lang/Class;", list_loaded_classes),
                             jni::native_method("getInitiatedClasses0", "(JLjava/lang/ClassLoader;)[Ljava/lang/Class;",
                                                list_initiated_classes)});
}

}  // namespace internal
}  // namespace zygote
