#include "runtime/hotspot/metadata.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "runtime/hotspot/vm_structs.h"
#include "runtime/natives/jni/calls.h"

namespace zygote {
namespace {

std::byte* constant_part(std::byte* method) {
  static const size_t offset = field_offset({"Method"}, "_constMethod");
  return field_at<std::byte*>(method, offset);
}

ConstantPool pool_of(std::byte* method) {
  static const size_t offset = field_offset({"ConstMethod"}, "_constants");
  return ConstantPool(field_at<std::byte*>(constant_part(method), offset));
}

// The lists of inner classes and of the nest's members come just before it.
std::byte*& nest_host_of(std::byte* type) {
  static const size_t offset = field_offset({"InstanceKlass"}, "_inner_classes") + 2 * sizeof(void*);
  return field_at<std::byte*>(type, offset);
}

}  // namespace

Signature VmMethod::signature() const {
  static const size_t name = field_offset({"ConstMethod"}, "_name_index");
  static const size_t descriptor = field_offset({"ConstMethod"}, "_signature_index");
  const auto symbol_at = [this](size_t offset) {
    return pool_of(address_).symbol(field_at<uint16_t>(constant_part(address_), offset));
  };
  return {symbol_at(name), symbol_at(descriptor)};
}

std::string VmMethod::label() const { return concat(signature().name.text(), signature().descriptor.text()); }

VmClass VmMethod::holder() const {
  static const size_t offset = field_offset({"ConstantPool"}, "_pool_holder");
  return VmClass(field_at<std::byte*>(pool_of(address_).address(), offset));
}

AccessFlags VmMethod::flags() const {
  static const size_t offset = field_offset({"Method"}, "_access_flags");
  return AccessFlags(field_at<uint16_t>(address_, offset));
}

int VmMethod::table_index() const {
  static const size_t offset = field_offset({"Method"}, "_vtable_index");
  return field_at<int>(address_, offset);
}

uint16_t VmMethod::parameter_size() const {
  static const size_t offset = field_offset({"ConstMethod"}, "_size_of_parameters");
  return field_at<uint16_t>(constant_part(address_), offset);
}

// The lowest bit of a counter is a flag.
// Compiling twice as many methods gains nothing. HotSpot itself would wait for 200 calls.
bool VmMethod::is_hot() const {
  constexpr uint32_t kFewestCalls = 40;
  constexpr uint32_t kLoopTurnsPerCall = 10;
  static const size_t counters_offset = field_offset({"Method"}, "_method_counters");
  static const size_t calls_offset = field_offset({"MethodCounters"}, "_invocation_counter");
  static const size_t turns_offset = field_offset({"MethodCounters"}, "_backedge_counter");
  auto* const counters = field_at<std::byte*>(address_, counters_offset);
  if (counters == nullptr) return false;
  const uint32_t calls = field_at<uint32_t>(counters, calls_offset) >> kCounterShift;
  const uint32_t loop_turns = field_at<uint32_t>(counters, turns_offset) >> kCounterShift;
  return calls + loop_turns / kLoopTurnsPerCall >= kFewestCalls;
}

bool VmMethod::is_compiled() const {
  static const size_t offset = field_offset({"Method"}, "_code");
  return field_at<std::byte*>(address_, offset) != nullptr;
}

std::basic_string_view<uint8_t> VmMethod::bytecode() const {
  static const size_t start = size_of_class("ConstMethod");
  static const size_t size = field_offset({"ConstMethod"}, "_code_size");
  return {&field_at<uint8_t>(constant_part(address_), start), field_at<uint16_t>(constant_part(address_), size)};
}

// Linking replaces each ldc of an object with one of two instructions of HotSpot's own.
bool VmMethod::may_have_literals() const {
  return std::ranges::any_of(bytecode(), [](uint8_t byte) { return byte == 0xe6 || byte == 0xe7; });
}

bool VmMethod::may_have_subroutines() const {
  constexpr uint16_t kLastVersionWithSubroutines = 50;
  constexpr uint8_t kRet = 0xa9;
  return pool_of(address_).class_file_version() <= kLastVersionWithSubroutines &&
         std::ranges::count(bytecode(), kRet) > 0;
}

// Every byte is tried as an instruction, so this needs no table of their lengths.
std::vector<std::string_view> VmMethod::taken_classes(bool includes_new) const {
  constexpr uint8_t kLdc = 0x12;
  constexpr uint8_t kLdcWide = 0x13;
  constexpr uint8_t kNew = 0xbb;
  constexpr uint8_t kNewArray = 0xbd;
  constexpr uint8_t kNewMultiArray = 0xc5;
  const ConstantPool pool = pool_of(address_);
  std::vector<std::string_view> names;
  // No method ends with one of those, so at least two bytes follow each.
  for (std::basic_string_view<uint8_t> code = bytecode(); code.size() > 2; code.remove_prefix(1)) {
    const bool has_wide_index =
        code[0] == kLdcWide || code[0] == kNewArray || code[0] == kNewMultiArray || (includes_new && code[0] == kNew);
    if (code[0] != kLdc && !has_wide_index) continue;
    const size_t index = has_wide_index ? size_t{code[1]} << 8U | code[2] : code[1];
    if (pool.has(index, ConstantPool::Tag::kUnresolvedClass)) names.push_back(pool.class_name(index));
  }
  return names;
}

// JNI makes no access checks, so this also works in an agent of a plain JVM.
VmClass VmClass::of(JNIEnv* env, jclass type) {
  static jni::JavaClass unsafe_class("jdk/internal/misc/Unsafe");
  static jni::JavaMethod get_unsafe(unsafe_class, "getUnsafe", "()Ljdk/internal/misc/Unsafe;");
  static jni::JavaMethod get_address(unsafe_class, "getAddress", "(Ljava/lang/Object;J)J");
  static const jlong offset = *static_field<int>("java_lang_Class", "_klass_offset");
  const auto unsafe = get_unsafe.call_static<jni::LocalRef<>>(env);
  const auto address = get_address.call<jlong>(env, unsafe.get(), type, offset);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other type for an address
  return VmClass(reinterpret_cast<std::byte*>(static_cast<uintptr_t>(address)));
}

std::vector<VmClass> VmClass::all_of_loader(std::byte* loader_data) {
  static const size_t first = field_offset({"ClassLoaderData"}, "_klasses");
  static const size_t next = field_offset({"Klass"}, "_next_link");
  std::vector<VmClass> classes;
  for (auto* type = field_at<std::byte*>(loader_data, first); type != nullptr;
       type = field_at<std::byte*>(type, next)) {
    if (!VmClass(type).is_array()) classes.emplace_back(type);
  }
  return classes;
}

std::vector<VmClass> VmClass::all() {
  const size_t next = field_offset({"ClassLoaderData"}, "_next");
  std::vector<VmClass> classes;
  for (auto* data = *static_field<std::byte*>("ClassLoaderDataGraph", "_head"); data != nullptr;
       data = field_at<std::byte*>(data, next)) {
    std::ranges::copy(all_of_loader(data), std::back_inserter(classes));
  }
  return classes;
}

std::byte* VmClass::loader_data() const {
  static const size_t offset = field_offset({"Klass"}, "_class_loader_data");
  return field_at<std::byte*>(address_, offset);
}

uint8_t VmClass::state() const {
  static const size_t offset = field_offset({"InstanceKlass"}, "_init_state");
  return field_at<uint8_t>(address_, offset);
}

std::string_view VmClass::name() const {
  static const size_t offset = field_offset({"Klass"}, "_name");
  return VmSymbol(field_at<std::byte*>(address_, offset)).text();
}

AccessFlags VmClass::flags() const {
  static const size_t offset = field_offset({"Klass"}, "_access_flags");
  return AccessFlags(field_at<uint16_t>(address_, offset));
}

bool VmClass::is_array() const {
  static const size_t offset = field_offset({"Klass"}, "_layout_helper");
  return field_at<int32_t>(address_, offset) <= 0;
}

bool VmClass::shares_package_with(VmClass other) const {
  const auto package_of = [](std::string_view name) { return name.substr(0, name.rfind('/') + 1); };
  return loader_data() == other.loader_data() && package_of(name()) == package_of(other.name());
}

std::optional<VmClass> VmClass::superclass() const {
  static const size_t offset = field_offset({"Klass"}, "_super");
  auto* const address = field_at<std::byte*>(address_, offset);
  return address != nullptr ? std::optional(VmClass(address)) : std::nullopt;
}

std::span<const VmClass> VmClass::all_interfaces() const {
  static const size_t offset = field_offset({"InstanceKlass"}, "_transitive_interfaces");
  return elements_of<VmClass>(field_at<std::byte*>(address_, offset));
}

std::span<const VmMethod> VmClass::methods() const {
  static const size_t offset = field_offset({"InstanceKlass"}, "_methods");
  return elements_of<VmMethod>(field_at<std::byte*>(address_, offset));
}

ConstantPool VmClass::constants() const {
  static const size_t offset = field_offset({"InstanceKlass"}, "_constants");
  return ConstantPool(field_at<std::byte*>(address_, offset));
}

std::vector<std::string_view> VmClass::unresolved_classes() const {
  const ConstantPool pool = constants();
  std::vector<std::string_view> names(pool.size());
  for (size_t index = 0; index < names.size(); ++index) {
    if (pool.has(index, ConstantPool::Tag::kUnresolvedClass)) names[index] = pool.class_name(index);
  }
  return names;
}

VmClass VmClass::nest_host() const { return VmClass(nest_host_of(address_)); }

void VmClass::set_nest_host(VmClass host) const { nest_host_of(address_) = host.address_; }

int VmClass::array_dimensions() const {
  static const size_t first = field_offset({"InstanceKlass"}, "_array_klasses");
  static const size_t next = field_offset({"ArrayKlass"}, "_higher_dimension");
  int count = 0;
  for (auto* array = field_at<std::byte*>(address_, first); array != nullptr;
       array = field_at<std::byte*>(array, next)) {
    ++count;
  }
  return count;
}

}  // namespace zygote
