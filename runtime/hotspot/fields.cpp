#include "runtime/hotspot/fields.h"

#include <bit>

#include "runtime/hotspot/packed_numbers.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

// Before JDK 21 a field is six numbers: its flags, its name, its descriptor, its constant, and two for its offset.
std::vector<VmField> read_field_table(VmClass type) {
  constexpr size_t kNumbersPerField = 6;
  constexpr unsigned kTagBitsInOffset = 2;
  static const size_t table_offset = field_offset({"InstanceKlass"}, "_fields");
  static const size_t count_offset = field_offset({"InstanceKlass"}, "_java_fields_count");
  const std::span<uint16_t> table = elements_of<uint16_t>(field_at<std::byte*>(type.address(), table_offset));
  std::vector<VmField> fields;
  for (uint16_t index = 0; index < field_at<uint16_t>(type.address(), count_offset); ++index) {
    const std::span<uint16_t> row = table.subspan(index * kNumbersPerField);
    fields.push_back({.holder = type,
                      .signature = {type.constants().symbol(row[1]), type.constants().symbol(row[2])},
                      .flags = AccessFlags(row[0]),
                      .index = index,
                      .offset = (uint32_t{row[5]} << 16U | row[4]) >> kTagBitsInOffset});
  }
  return fields;
}

// The stream begins with the numbers of declared and of added fields. Three of a field's own flags each announce one
// more number: for a constant, a generic signature and a group of contended fields.
std::vector<VmField> read_field_stream(VmClass type) {
  constexpr uint32_t kFlagsWithNumber = 0b10101;
  static const size_t stream_offset = field_offset({"InstanceKlass"}, "_fieldinfo_stream");
  PackedNumbers stream(elements_of<uint8_t>(field_at<std::byte*>(type.address(), stream_offset)).data());
  const uint32_t count = stream.next();
  stream.next();
  std::vector<VmField> fields;
  while (fields.size() < count) {
    const VmSymbol name = type.constants().symbol(stream.next());
    const VmSymbol descriptor = type.constants().symbol(stream.next());
    const uint32_t offset = stream.next();
    const AccessFlags flags(static_cast<uint16_t>(stream.next()));
    for (int more = std::popcount(stream.next() & kFlagsWithNumber); more > 0; --more) stream.next();
    fields.push_back({type, {name, descriptor}, flags, static_cast<uint16_t>(fields.size()), offset});
  }
  return fields;
}

}  // namespace

std::vector<VmField> fields_of(VmClass type) {
  static const bool has_stream = has_field("InstanceKlass", "_fieldinfo_stream");
  return has_stream ? read_field_stream(type) : read_field_table(type);
}

}  // namespace zygote
