#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/hotspot/vm_structs.h"

namespace zygote {

// HotSpot's Array<T> starts with an int for the length. The elements follow, aligned for their type.
template <class T>
std::span<T> elements_of(std::byte* array) {
  if (array == nullptr) return {};
  return {&field_at<T>(array, std::max(sizeof(int32_t), alignof(T))), static_cast<size_t>(field_at<int32_t>(array, 0))};
}

// HotSpot keeps one Symbol for each text, so two of them are equal if their addresses are.
class VmSymbol {
 public:
  explicit VmSymbol(std::byte* address) : address_(address) {}
  bool operator==(const VmSymbol&) const = default;

  [[nodiscard]] std::string_view text() const;

 private:
  std::byte* address_;
};

// The name and the descriptor of a field or a method.
struct Signature {
  VmSymbol name;
  VmSymbol descriptor;

  bool operator==(const Signature&) const = default;
};

// A class's constants. They have the same indexes as in its class file.
class ConstantPool {
 public:
  enum class Tag : uint8_t {
    kInteger = 3,
    kDouble = 6,
    kResolvedClass = 7,
    kString = 8,
    kField = 9,
    kMethod = 10,
    kInterfaceMethod = 11,
    kUnresolvedClass = 100,
  };

  explicit ConstantPool(std::byte* address) : address_(address) {}
  [[nodiscard]] std::byte* address() const { return address_; }

  [[nodiscard]] uint16_t class_file_version() const;
  [[nodiscard]] size_t size() const { return tags().size(); }
  [[nodiscard]] bool has(size_t index, Tag tag) const { return index < size() && tags()[index] == tag; }
  [[nodiscard]] bool is_number(size_t index) const {
    return tags()[index] >= Tag::kInteger && tags()[index] <= Tag::kDouble;
  }
  [[nodiscard]] bool is_member(size_t index) const {
    return tags()[index] >= Tag::kField && tags()[index] <= Tag::kInterfaceMethod;
  }

  // Linking gives each constant that is an object a number of its own. This returns its index.
  [[nodiscard]] size_t constant_of_object(size_t number) const;

  [[nodiscard]] VmSymbol symbol(size_t index) const { return VmSymbol(constant<std::byte*>(index)); }

  // These take the index of a class.
  [[nodiscard]] std::string_view class_name(size_t index) const { return symbol(upper_half(index)).text(); }
  [[nodiscard]] std::byte* resolved_class(size_t index) const { return resolved_classes()[lower_half(index)]; }
  // No thread may be using the constant.
  void forget_class(size_t index) const;

  // These take the index of a field or a method.
  [[nodiscard]] size_t class_of_member(size_t index) const { return lower_half(index); }
  [[nodiscard]] Signature signature_of_member(size_t index) const;

 private:
  [[nodiscard]] std::span<Tag> tags() const;
  [[nodiscard]] std::span<std::byte*> resolved_classes() const;

  // The constants follow the ConstantPool itself, with a word for each.
  template <class T>
  [[nodiscard]] T constant(size_t index) const {
    static const size_t first = size_of_class("ConstantPool");
    return field_at<T>(address_, first + index * sizeof(void*));
  }

  [[nodiscard]] size_t lower_half(size_t index) const { return constant<uint32_t>(index) & UINT16_MAX; }
  [[nodiscard]] size_t upper_half(size_t index) const { return constant<uint32_t>(index) >> 16U; }

  std::byte* address_;
};

}  // namespace zygote
