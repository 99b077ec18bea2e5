#include "runtime/hotspot/reference_cache.h"

#include <atomic>
#include <bit>

#include "base/error.h"
#include "base/text.h"

namespace zygote {
namespace {

// An instruction takes an entry for resolved once one of these is its own opcode. The first is for getfield and for all
// calls but invokevirtual.
struct alignas(uint16_t) Instructions {
  Instruction first = Instruction::kNone;
  Instruction second = Instruction::kNone;

  bool operator==(const Instructions&) const = default;
};

// Before JDK 22, fields and methods share HotSpot's ConstantPoolCacheEntry.
struct SharedEntry {
  static constexpr uint64_t kIsField = 1U << 26U;
  static constexpr uint64_t kIsFinal = 1U << 22U;
  static constexpr uint64_t kIsVolatile = 1U << 21U;
  static constexpr uint64_t kNeedsNoTable = 1U << 20U;
  static constexpr unsigned kTypeShift = 28;

  uint16_t constant;
  Instructions instructions;
  std::byte* first;
  uintptr_t second;
  uint64_t flags;  // The lowest bits are the index of the field, or the size of the method's parameters.
};

// HotSpot's ResolvedFieldEntry.
struct FieldEntry {
  static constexpr uint8_t kIsVolatile = 1;
  static constexpr uint8_t kIsFinal = 2;

  std::byte* holder;
  uint32_t offset;
  uint16_t index;
  uint16_t constant;
  uint8_t type;
  uint8_t flags;
  Instructions instructions;
};

// HotSpot's ResolvedMethodEntry.
struct MethodEntry {
  static constexpr uint8_t kNeedsNoTable = 1;
  static constexpr uint8_t kIsFinal = 2;

  std::byte* method;
  uintptr_t interface_or_table_index;
  uint16_t constant;
  uint16_t parameter_size;
  uint8_t type;
  uint8_t flags;
  Instructions instructions;
};

static_assert(std::endian::native == std::endian::little);

template <class Entry>
void require_size(std::string_view name) {
  if (size_of_class(name) != sizeof(Entry)) throw Error(concat("this VM cannot be forked: it has another ", name));
}

bool has_shared_entries() {
  if (has_field("ConstantPoolCacheEntry", "_indices")) {
    require_size<SharedEntry>("ConstantPoolCacheEntry");
    return true;
  }
  require_size<FieldEntry>("ResolvedFieldEntry");
  require_size<MethodEntry>("ResolvedMethodEntry");
  return false;
}

// Takes a descriptor's letter, and returns HotSpot's TosState, which says where the interpreter keeps such a value.
uint8_t stack_type(char letter) {
  return static_cast<uint8_t>(std::string_view("BZCSIJFDLV").find(letter == '[' ? 'L' : letter));
}

// A class's name may contain a parenthesis.
char return_letter(std::string_view descriptor) {
  size_t place = 0;
  while (descriptor[place] != ')') place = descriptor[place] == 'L' ? descriptor.find(';', place) : place + 1;
  return descriptor[place + 1];
}

template <class Flag>
Flag flag_if(bool condition, Flag flag) {
  return condition ? flag : Flag{};
}

}  // namespace

std::vector<CachedReference> CachedReference::all_of(VmClass type) {
  static const bool is_shared = has_shared_entries();
  static const size_t cache_offset = field_offset({"ConstantPool"}, "_cache");
  auto* const cache = field_at<std::byte*>(type.constants().address(), cache_offset);
  std::vector<CachedReference> references;
  const auto add = [&references]<class Entry>(std::span<Entry> entries, Layout layout) {
    for (uint16_t operand = 0; Entry & entry : entries) {
      references.push_back({reinterpret_cast<std::byte*>(&entry), layout, operand++});
    }
  };
  if (is_shared) {
    static const size_t first = size_of_class("ConstantPoolCache");
    static const size_t length = field_offset({"ConstantPoolCache"}, "_length");
    add(std::span(&field_at<SharedEntry>(cache, first), field_at<uint32_t>(cache, length)), Layout::kShared);
  } else {
    static const size_t fields = field_offset({"ConstantPoolCache"}, "_resolved_field_entries");
    static const size_t methods = field_offset({"ConstantPoolCache"}, "_resolved_method_entries");
    add(elements_of<FieldEntry>(field_at<std::byte*>(cache, fields)), Layout::kOfField);
    add(elements_of<MethodEntry>(field_at<std::byte*>(cache, methods)), Layout::kOfMethod);
  }
  return references;
}

template <class Action>
auto CachedReference::visit(const Action& action) const {
  if (layout_ == Layout::kOfField) return action(field_at<FieldEntry>(entry_, 0));
  if (layout_ == Layout::kOfMethod) return action(field_at<MethodEntry>(entry_, 0));
  return action(field_at<SharedEntry>(entry_, 0));
}

size_t CachedReference::constant() const {
  return visit([](const auto& entry) { return entry.constant; });
}

bool CachedReference::is_resolved() const {
  return visit([](const auto& entry) { return entry.instructions != Instructions{}; });
}

bool CachedReference::is_static_call() const {
  return visit([](const auto& entry) { return entry.instructions.first == Instruction::kInvokeStatic; });
}

void CachedReference::resolve(const ResolvedCall& call) const {
  const VmMethod method = call.method;
  const bool is_of_interface = call.instruction == Instruction::kInvokeInterface;
  const bool is_virtual = call.instruction == Instruction::kInvokeVirtual;
  const bool is_final = method.flags().is_final() || method.holder().flags().is_final();
  const bool needs_no_table = is_virtual && (is_final || method.table_index() == VmMethod::kNeedsNoTable);
  const uint8_t type = stack_type(return_letter(method.signature().descriptor.text()));
  const auto table_index = flag_if(is_virtual && !needs_no_table, static_cast<uintptr_t>(method.table_index()));
  if (layout_ == Layout::kShared) {
    auto& entry = field_at<SharedEntry>(entry_, 0);
    entry.first = is_of_interface ? method.holder().address() : flag_if(!is_virtual, method.address());
    entry.second = is_of_interface || needs_no_table ? reinterpret_cast<uintptr_t>(method.address()) : table_index;
    entry.flags = uint64_t{type} << SharedEntry::kTypeShift | flag_if(is_final, SharedEntry::kIsFinal) |
                  flag_if(needs_no_table, SharedEntry::kNeedsNoTable) | method.parameter_size();
  } else {
    auto& entry = field_at<MethodEntry>(entry_, 0);
    entry.method = flag_if(!is_virtual || needs_no_table, method.address());
    entry.interface_or_table_index =
        is_of_interface ? reinterpret_cast<uintptr_t>(method.holder().address()) : table_index;
    entry.parameter_size = method.parameter_size();
    entry.type = type;
    entry.flags = flag_if(is_final, MethodEntry::kIsFinal) | flag_if(needs_no_table, MethodEntry::kNeedsNoTable);
  }
  visit([&](auto& entry) { (is_virtual ? entry.instructions.second : entry.instructions.first) = call.instruction; });
}

void CachedReference::resolve(const VmField& field, bool allows_put) const {
  const uint8_t type = stack_type(field.signature.descriptor.text().front());
  if (layout_ == Layout::kShared) {
    auto& entry = field_at<SharedEntry>(entry_, 0);
    entry.first = field.holder.address();
    entry.second = field.offset;
    entry.flags = uint64_t{type} << SharedEntry::kTypeShift | SharedEntry::kIsField |
                  flag_if(field.flags.is_final(), SharedEntry::kIsFinal) |
                  flag_if(field.flags.is_volatile(), SharedEntry::kIsVolatile) | field.index;
  } else {
    auto& entry = field_at<FieldEntry>(entry_, 0);
    entry.holder = field.holder.address();
    entry.offset = field.offset;
    entry.index = field.index;
    entry.type = type;
    entry.flags = flag_if(field.flags.is_final(), FieldEntry::kIsFinal) |
                  flag_if(field.flags.is_volatile(), FieldEntry::kIsVolatile);
  }
  visit([allows_put](auto& entry) {
    entry.instructions = {Instruction::kGetField, flag_if(allows_put, Instruction::kPutField)};
  });
}

// When HotSpot resolves a method, it only adds to the flags that the entry has.
void CachedReference::forget() const {
  visit([](auto& entry) { std::atomic_ref(entry.instructions).store({}); });
  if (layout_ == Layout::kOfMethod) field_at<MethodEntry>(entry_, 0).flags = 0;
  if (layout_ == Layout::kShared) field_at<SharedEntry>(entry_, 0).flags &= ~SharedEntry::kNeedsNoTable;
}

}  // namespace zygote
