#pragma once

// Views of HotSpot's own structures for classes and methods. Unlike reflection, they load no class, and unlike JVMTI,
// they do not slow virtual threads down. A view is valid for as long as its class stays loaded.

#include <jni.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace zygote {

// HotSpot's Method.
class VmMethod {
 public:
  struct Counts {
    uint32_t calls = 0;
    uint32_t loop_turns = 0;
  };

  explicit VmMethod(std::byte* address) : address_(address) {}
  [[nodiscard]] std::byte* address() const { return address_; }

  // Returns the name and the descriptor, as in "hashCode()I".
  [[nodiscard]] std::string label() const;
  [[nodiscard]] Counts counts() const;
  [[nodiscard]] bool is_compiled() const;
  // This is empty for an abstract or native method.
  [[nodiscard]] std::basic_string_view<uint8_t> bytecode() const;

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
  [[nodiscard]] std::byte* loader_data() const;
  [[nodiscard]] std::vector<VmMethod> methods() const;
  // This says whether the class is loaded, linked or initialized, in numbers that differ between JDK releases.
  [[nodiscard]] uint8_t state() const;

  // Returns an entry for each place in the constant pool. That is a name such as "java/util/Map" for a class that is
  // not resolved yet, and otherwise empty.
  [[nodiscard]] std::vector<std::string_view> unresolved_classes() const;

  // Returns the most dimensions of an array class that HotSpot has made for this class.
  [[nodiscard]] int array_dimensions() const;

 private:
  std::byte* address_;
};

}  // namespace zygote
