#pragma once

// Views of HotSpot's own structures for classes and methods. Unlike reflection, they load no class, and unlike JVMTI,
// they do not slow virtual threads down. A view is valid for as long as its class stays loaded.

#include <jni.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/hotspot/constant_pool.h"

namespace zygote {

class VmClass;

// The flags of a class, a field or a method, as a class file has them.
class AccessFlags {
 public:
  explicit AccessFlags(uint16_t bits) : bits_(bits) {}

  [[nodiscard]] bool is_public() const { return has(0x0001); }
  [[nodiscard]] bool is_private() const { return has(0x0002); }
  [[nodiscard]] bool is_protected() const { return has(0x0004); }
  [[nodiscard]] bool is_static() const { return has(0x0008); }
  [[nodiscard]] bool is_final() const { return has(0x0010); }
  [[nodiscard]] bool is_volatile() const { return has(0x0040); }
  [[nodiscard]] bool is_bridge() const { return has(0x0040); }
  [[nodiscard]] bool has_variable_arguments() const { return has(0x0080); }
  [[nodiscard]] bool is_native() const { return has(0x0100); }
  [[nodiscard]] bool is_interface() const { return has(0x0200); }
  [[nodiscard]] bool is_abstract() const { return has(0x0400); }

 private:
  [[nodiscard]] bool has(unsigned bit) const { return (bits_ & bit) != 0; }

  uint16_t bits_;
};

// HotSpot's Method.
class VmMethod {
 public:
  // The lowest bit of a method's counters of calls and loop iterations is a flag.
  static constexpr unsigned kCounterShift = 1;

  explicit VmMethod(std::byte* address) : address_(address) {}
  [[nodiscard]] std::byte* address() const { return address_; }

  [[nodiscard]] VmClass holder() const;
  [[nodiscard]] AccessFlags flags() const;
  [[nodiscard]] Signature signature() const;
  // Returns the name and the descriptor, as in "hashCode()I".
  [[nodiscard]] std::string label() const;
  // This counts the receiver, and a long or a double twice.
  [[nodiscard]] uint16_t parameter_size() const;

  // Returns the method's place in its class's virtual table, or a negative number. Those of an interface count down.
  [[nodiscard]] int table_index() const;
  static constexpr int kNeedsNoTable = -2;
  static constexpr int kFirstInInterfaceTable = -10;

  // Returns whether the method has run often enough for a profile to list it.
  [[nodiscard]] bool is_hot() const;
  [[nodiscard]] bool is_compiled() const;
  // This is empty for an abstract or native method.
  [[nodiscard]] std::basic_string_view<uint8_t> bytecode() const;
  // Returns false only if the method has no string literal. Its class must be linked.
  [[nodiscard]] bool may_have_literals() const;
  // Returns false only if the method has no instruction `ret`.
  [[nodiscard]] bool may_have_subroutines() const;

  // Returns the unresolved classes that the method may get hold of without initializing them: through a class literal,
  // or as the type of a new array. `includes_new` adds the classes of new objects. The result may have too many.
  [[nodiscard]] std::vector<std::string_view> taken_classes(bool includes_new) const;

 private:
  std::byte* address_;
};

// HotSpot's Klass.
class VmClass {
 public:
  explicit VmClass(std::byte* address) : address_(address) {}
  // The class must not be a primitive type.
  static VmClass of(JNIEnv* env, jclass type);
  // Takes a ClassLoaderData, and returns its classes apart from arrays.
  static std::vector<VmClass> all_of_loader(std::byte* loader_data);
  static std::vector<VmClass> all();

  [[nodiscard]] std::byte* address() const { return address_; }
  bool operator==(const VmClass&) const = default;

  [[nodiscard]] std::byte* loader_data() const;
  // Returns a name such as "java/util/Map".
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] AccessFlags flags() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool shares_package_with(VmClass other) const;
  [[nodiscard]] std::optional<VmClass> superclass() const;
  [[nodiscard]] std::span<const VmClass> all_interfaces() const;
  [[nodiscard]] std::span<const VmMethod> methods() const;
  [[nodiscard]] ConstantPool constants() const;
  // This says whether the class is loaded, linked or initialized, in numbers that differ between JDK releases.
  [[nodiscard]] uint8_t state() const;

  // Returns an entry for each place in the constant pool. That is a name such as "java/util/Map" for a class that is
  // not resolved yet, and otherwise empty.
  [[nodiscard]] std::vector<std::string_view> unresolved_classes() const;

  // HotSpot finds the host of an ordinary class's nest only when it needs it. Until then the host's address is null.
  [[nodiscard]] VmClass nest_host() const;
  void set_nest_host(VmClass host) const;

  // Returns the most dimensions of an array class that HotSpot has made for this class.
  [[nodiscard]] int array_dimensions() const;

 private:
  std::byte* address_;
};

}  // namespace zygote
