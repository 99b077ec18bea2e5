#include "runtime/hotspot/vm_structs.h"

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

template <class T>
T exported(const char* name) {
  const void* symbol = dlsym(RTLD_DEFAULT, name);
  if (symbol == nullptr) throw Error(concat("this VM cannot be forked: it does not export ", name));
  return *static_cast<const T*>(symbol);
}

// Takes several classes, because a field may belong to different classes in different JDK releases.
std::byte* try_find_entry(std::initializer_list<std::string_view> classes, std::string_view field) {
  const auto stride = exported<uint64_t>("gHotSpotVMStructEntryArrayStride");
  const auto class_name = exported<uint64_t>("gHotSpotVMStructEntryTypeNameOffset");
  const auto field_name = exported<uint64_t>("gHotSpotVMStructEntryFieldNameOffset");
  for (auto* entry = exported<std::byte*>("gHotSpotVMStructs"); field_at<char*>(entry, class_name) != nullptr;
       entry += stride) {
    if (field == field_at<char*>(entry, field_name) &&
        std::ranges::count(classes, field_at<char*>(entry, class_name)) > 0) {
      return entry;
    }
  }
  return nullptr;
}

std::byte* find_entry(std::initializer_list<std::string_view> classes, std::string_view field) {
  if (std::byte* const entry = try_find_entry(classes, field)) return entry;
  throw Error(concat("this VM cannot be forked: it has no ", *classes.begin(), "::", field));
}

}  // namespace

bool has_field(std::string_view class_name, std::string_view field) {
  return try_find_entry({class_name}, field) != nullptr;
}

void* static_field_address(std::string_view class_name, std::string_view field) {
  return field_at<void*>(find_entry({class_name}, field), exported<uint64_t>("gHotSpotVMStructEntryAddressOffset"));
}

size_t field_offset(std::initializer_list<std::string_view> classes, std::string_view field) {
  const auto offset = exported<uint64_t>("gHotSpotVMStructEntryOffsetOffset");
  return static_cast<size_t>(field_at<uint64_t>(find_entry(classes, field), offset));
}

size_t size_of_class(std::string_view name) {
  const auto stride = exported<uint64_t>("gHotSpotVMTypeEntryArrayStride");
  const auto class_name = exported<uint64_t>("gHotSpotVMTypeEntryTypeNameOffset");
  for (auto* entry = exported<std::byte*>("gHotSpotVMTypes"); field_at<char*>(entry, class_name) != nullptr;
       entry += stride) {
    if (name == field_at<char*>(entry, class_name)) {
      return static_cast<size_t>(field_at<uint64_t>(entry, exported<uint64_t>("gHotSpotVMTypeEntrySizeOffset")));
    }
  }
  throw Error(concat("this VM cannot be forked: it has no ", name));
}

VmFlag::VmFlag(std::string_view name) {
  enum Type { kBool, kInt, kUint, kIntx, kUintx, kUint64, kSize };
  const size_t stride = size_of_class("JVMFlag");
  const size_t name_offset = field_offset({"JVMFlag"}, "_name");
  for (std::byte* flag = *static_field<std::byte*>("JVMFlag", "flags"); field_at<char*>(flag, name_offset) != nullptr;
       flag += stride) {
    if (name != field_at<char*>(flag, name_offset)) continue;
    const int type = field_at<int>(flag, field_offset({"JVMFlag"}, "_type"));
    if (type < kBool || type > kSize || type == kUint64) break;
    entry_in_table_ = &field_at<void*>(flag, field_offset({"JVMFlag"}, "_addr"));
    address_ = *entry_in_table_;
    bytes_ = type == kBool ? sizeof(bool) : (type >= kIntx ? sizeof(intptr_t) : sizeof(int));
    return;
  }
  throw Error(concat("this VM cannot be forked: it has no flag ", name));
}

intptr_t VmFlag::get() const {
  if (bytes_ == sizeof(bool)) return *static_cast<bool*>(address_) ? 1 : 0;
  return bytes_ == sizeof(int) ? *static_cast<int*>(address_) : *static_cast<intptr_t*>(address_);
}

void VmFlag::set(intptr_t value) const {
  if (bytes_ == sizeof(bool)) {
    *static_cast<bool*>(address_) = value != 0;
  } else if (bytes_ == sizeof(int)) {
    *static_cast<int*>(address_) = static_cast<int>(value);
  } else {
    *static_cast<intptr_t*>(address_) = value;
  }
}

// The JVM's table owns the copy for good.
void VmFlag::keep_showing_current_value() const { *entry_in_table_ = std::memcpy(new intptr_t, address_, bytes_); }

VmStructs::VmStructs()
    : options_(static_field<char**>("Arguments", "_jvm_args_array")),
      option_count_(static_field<int>("Arguments", "_num_jvm_args")),
      command_(static_field<char*>("Arguments", "_java_command")) {}

std::vector<std::string> VmStructs::vm_options() const { return {*options_, *options_ + *option_count_}; }

// HotSpot never frees its list of options, so we free neither the old list nor the new one.
void VmStructs::show_vm_options(std::span<const std::string> options) const {
  *option_count_ = 0;
  *options_ = new char*[options.size()];
  std::ranges::transform(options, *options_, [](const std::string& option) { return strdup(option.c_str()); });
  *option_count_ = static_cast<int>(options.size());
}

void VmStructs::show_command(const std::string& command) const { *command_ = strdup(command.c_str()); }

// HotSpot stores each thread's JavaThread object under a pthread key, for the use of its signal handlers. A thread's
// JNIEnv is a member of that object, so the right key is the one whose object contains `env`.
ProcessSurvey::VmThreads find_vm_threads(JNIEnv* env) {
  const size_t size = size_of_class("JavaThread");
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; ++key) {
    if (reinterpret_cast<uintptr_t>(env) - reinterpret_cast<uintptr_t>(pthread_getspecific(key)) < size) {
      return {.key = key,
              .os_thread_in_thread = field_offset({"Thread", "JavaThread"}, "_osthread"),
              .id_in_os_thread = field_offset({"OSThread"}, "_thread_id")};
    }
  }
  throw Error("this VM cannot be forked: no pthread key leads to its threads");
}

}  // namespace zygote
