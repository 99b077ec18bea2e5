#include "runtime/hotspot/field_reads.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/loaded_classes.h"

namespace zygote {
namespace {

// The tags of a class file's constants, and two of its instructions.
constexpr char kUtf8 = 1;
constexpr char kLong = 5;
constexpr char kDouble = 6;
constexpr char kClass = 7;
constexpr char kFieldref = 9;
constexpr char kMethodref = 10;
constexpr char kNameAndType = 12;
constexpr char kGetField = '\xb4';
constexpr char kInvokeStatic = '\xb8';

std::string two_bytes(size_t number) { return {static_cast<char>(number >> 8U), static_cast<char>(number)}; }

size_t read_two_bytes(std::string_view bytes) {
  return size_t{static_cast<uint8_t>(bytes.at(0))} << 8U | static_cast<uint8_t>(bytes.at(1));
}

std::string text_constant(std::string_view text) { return concat(kUtf8, two_bytes(text.size()), text); }

// A class file, split into its constants and what follows them.
class ClassFile {
 public:
  explicit ClassFile(std::string_view bytes) : header_(bytes.substr(0, kHeaderBytes)) {
    // The size of each kind of constant, by its tag. A text's own bytes come on top.
    constexpr std::array<size_t, 21> kSizes{0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
    const size_t count = read_two_bytes(bytes.substr(kHeaderBytes));
    bytes.remove_prefix(kHeaderBytes + 2);
    while (constants_.size() < count) {
      const char tag = bytes.at(0);
      const size_t size = kSizes.at(static_cast<size_t>(tag)) + (tag == kUtf8 ? read_two_bytes(bytes.substr(1)) : 0);
      constants_.emplace_back(bytes.substr(0, size));
      if (tag == kLong || tag == kDouble) constants_.emplace_back();  // These take two places.
      bytes.remove_prefix(size);
    }
    body_ = bytes;
  }

  // Returns a constant's index as two bytes, and adds the constant if it is new.
  std::string index_of(const std::string& constant) {
    const auto index = static_cast<size_t>(std::ranges::find(constants_, constant) - constants_.begin());
    if (index == constants_.size()) constants_.push_back(constant);
    return two_bytes(index);
  }

  std::string index_of_member(char tag, std::string_view owner, std::string_view name, std::string_view descriptor) {
    const std::string type = index_of(concat(kClass, index_of(text_constant(owner))));
    const std::string name_index = index_of(text_constant(name));
    return index_of(concat(tag, type, index_of(concat(kNameAndType, name_index, index_of(text_constant(descriptor))))));
  }

  // The two have the same length and effect on the stack, so nothing else in the code has to move.
  bool replace_instruction(const std::string& old_bytes, const std::string& new_bytes) {
    size_t place = body_.find(old_bytes);
    const bool is_found = place != std::string::npos;
    for (; place != std::string::npos; place = body_.find(old_bytes, place))
      body_.replace(place, old_bytes.size(), new_bytes);
    return is_found;
  }

  [[nodiscard]] std::string bytes() const {
    return concat(header_, two_bytes(constants_.size()), join(constants_, ""), body_);
  }

 private:
  static constexpr size_t kHeaderBytes = 8;

  std::string header_;
  std::vector<std::string> constants_{""};  // The first index is 1.
  std::string body_;
};

}  // namespace

RedirectedFieldReads::RedirectedFieldReads(JNIEnv* env, std::vector<Field> fields, std::string reader)
    : env_(env), fields_(std::move(fields)), reader_(std::move(reader)) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  tool_ = new_jvmti_env(vm);
  jvmtiCapabilities capabilities{};
  capabilities.can_retransform_classes = 1;
  tool_->AddCapabilities(&capabilities);
  tool_->SetEnvironmentLocalStorage(this);
  const jvmtiEventCallbacks callbacks{.ClassFileLoadHook = transform};
  tool_->SetEventCallbacks(&callbacks, sizeof callbacks);
  tool_->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  const jvmtiError error = retransform();
  tool_->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  if (error != JVMTI_ERROR_NONE || changed_classes_ != fields_.size()) {
    throw Error(concat("cannot watch this JDK's fields: JVMTI error ", static_cast<int>(error)));
  }
}

// With no transformer, a class gets its original code back.
RedirectedFieldReads::~RedirectedFieldReads() {
  const jni::LocalRef<jthrowable> pending(env_, env_->ExceptionOccurred());
  env_->ExceptionClear();
  retransform();
  tool_->DisposeEnvironment();
  if (pending) env_->Throw(pending.get());
}

jvmtiError RedirectedFieldReads::retransform() {
  std::vector<jclass> types;
  types.reserve(fields_.size());
  for (const Field& field : fields_) types.push_back(env_->FindClass(field.owner.c_str()));
  return tool_->RetransformClasses(static_cast<jint>(types.size()), types.data());
}

void RedirectedFieldReads::transform(jvmtiEnv* tool, JNIEnv* /*env*/, jclass /*type*/, jobject /*loader*/,
                                     const char* name, jobject /*domain*/, jint size, const unsigned char* bytes,
                                     jint* new_size, unsigned char** new_bytes) {
  void* storage = nullptr;
  tool->GetEnvironmentLocalStorage(&storage);
  auto& self = *static_cast<RedirectedFieldReads*>(storage);
  const auto field = std::ranges::find(self.fields_, name != nullptr ? name : "", &Field::owner);
  if (field == self.fields_.end()) return;

  ClassFile file({reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
  const std::string read = kGetField + file.index_of_member(kFieldref, field->owner, field->name, field->descriptor);
  const std::string call = kInvokeStatic + file.index_of_member(kMethodref, self.reader_, field->name,
                                                                "(Ljava/lang/Object;)" + field->descriptor);
  if (!file.replace_instruction(read, call)) return;
  const std::string changed = file.bytes();
  *new_size = static_cast<jint>(changed.size());
  if (tool->Allocate(*new_size, new_bytes) != JVMTI_ERROR_NONE) return;
  std::ranges::copy(changed, *new_bytes);
  ++self.changed_classes_;
}

}  // namespace zygote
