#pragma once

// The interpreter resolves each reference to a field or a method when it first executes it, and keeps the result in the
// class's ConstantPoolCache. This file writes such results.

#include <cstdint>
#include <vector>

#include "runtime/hotspot/fields.h"
#include "runtime/hotspot/metadata.h"

namespace zygote {

enum class Instruction : uint8_t {
  kNone = 0,
  kGetField = 0xb4,
  kPutField = 0xb5,
  kInvokeVirtual = 0xb6,
  kInvokeSpecial = 0xb7,
  kInvokeStatic = 0xb8,
  kInvokeInterface = 0xb9,
};

struct ResolvedCall {
  VmMethod method;
  Instruction instruction;  // Any other instruction with the same operand is left to HotSpot.
};

class CachedReference {
 public:
  // A 32-bit HotSpot has other entries, and its interpreter does not check a static call's class for initialization.
  static constexpr bool kIsSupported = sizeof(void*) == sizeof(uint64_t);

  // The class must be linked, and kIsSupported must be true.
  static std::vector<CachedReference> all_of(VmClass type);

  // Returns the index of the field or method in the constant pool.
  [[nodiscard]] size_t constant() const;

  // Linking has put this in place of that index in the class's instructions.
  [[nodiscard]] uint16_t operand() const { return operand_; }

  [[nodiscard]] bool is_resolved() const;
  [[nodiscard]] bool is_static_call() const;

  // No thread may be executing the class's code.
  void resolve(const ResolvedCall& call) const;
  void resolve(const VmField& field, bool allows_put) const;

  // Makes the interpreter resolve it again. A thread may be using it meanwhile, but only with a null object or for a
  // class that is not initialized.
  void forget() const;

 private:
  enum class Layout : uint8_t { kShared, kOfField, kOfMethod };

  CachedReference(std::byte* entry, Layout layout, uint16_t operand)
      : entry_(entry), layout_(layout), operand_(operand) {}

  // Calls the action with the entry.
  template <class Action>
  auto visit(const Action& action) const;

  std::byte* entry_;
  Layout layout_;
  uint16_t operand_;
};

}  // namespace zygote
