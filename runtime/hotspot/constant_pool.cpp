#include "runtime/hotspot/constant_pool.h"

namespace zygote {

std::string_view VmSymbol::text() const {
  static const size_t length = field_offset({"Symbol"}, "_length");
  static const size_t body = field_offset({"Symbol"}, "_body");
  return {&field_at<char>(address_, body), field_at<uint16_t>(address_, length)};
}

uint16_t ConstantPool::class_file_version() const {
  static const size_t offset = field_offset({"ConstantPool"}, "_major_version");
  return field_at<uint16_t>(address_, offset);
}

size_t ConstantPool::constant_of_object(size_t number) const {
  static const size_t cache = field_offset({"ConstantPool"}, "_cache");
  static const size_t indexes = field_offset({"ConstantPoolCache"}, "_reference_map");
  return elements_of<uint16_t>(field_at<std::byte*>(field_at<std::byte*>(address_, cache), indexes))[number];
}

void ConstantPool::forget_class(size_t index) const {
  tags()[index] = Tag::kUnresolvedClass;
  resolved_classes()[lower_half(index)] = nullptr;
}

Signature ConstantPool::signature_of_member(size_t index) const {
  const size_t name_and_type = upper_half(index);
  return {symbol(lower_half(name_and_type)), symbol(upper_half(name_and_type))};
}

std::span<ConstantPool::Tag> ConstantPool::tags() const {
  static const size_t offset = field_offset({"ConstantPool"}, "_tags");
  return elements_of<Tag>(field_at<std::byte*>(address_, offset));
}

std::span<std::byte*> ConstantPool::resolved_classes() const {
  static const size_t offset = field_offset({"ConstantPool"}, "_resolved_klasses");
  return elements_of<std::byte*>(field_at<std::byte*>(address_, offset));
}

}  // namespace zygote
