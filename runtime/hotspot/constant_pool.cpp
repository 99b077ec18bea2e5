#include "runtime/hotspot/constant_pool.h"

namespace zygote {

std::string_view VmSymbol::text() const {
  static const size_t length = field_offset({"Symbol"}, "_length");
  static const size_t body = field_offset({"Symbol"}, "_body");
  return {&field_at<char>(address_, body), field_at<uint16_t>(address_, length)};
}

std::byte* ConstantPool::resolved_class(size_t index) const {
  static const size_t offset = field_offset({"ConstantPool"}, "_resolved_klasses");
  return elements_of<std::byte*>(field_at<std::byte*>(address_, offset))[lower_half(index)];
}

Signature ConstantPool::signature_of_member(size_t index) const {
  const size_t name_and_type = upper_half(index);
  return {symbol(lower_half(name_and_type)), symbol(upper_half(name_and_type))};
}

std::span<ConstantPool::Tag> ConstantPool::tags() const {
  static const size_t offset = field_offset({"ConstantPool"}, "_tags");
  return elements_of<Tag>(field_at<std::byte*>(address_, offset));
}

}  // namespace zygote
