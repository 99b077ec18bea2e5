#pragma once

// HotSpot keeps a class loader's classes in a ClassLoaderData. That also has the loader's dictionary, in which it looks
// up the classes that the loader has defined or has got from others. These functions move those parts between loaders.

#include <cstddef>
#include <vector>

#include "runtime/hotspot/metadata.h"

namespace zygote {

// HotSpot's tables for debuggers leave most of these fields out, so we find them in a sample.
class LoaderDataLayout {
 public:
  // `sample` is a class in a named package, and `loader_class` is the class of its loader. Throws Error if a field is
  // not where it should be.
  LoaderDataLayout(VmClass sample, VmClass loader_class);

  // Returns whether the loader has defined no class and no module.
  [[nodiscard]] bool is_unused(std::byte* data) const;

  void swap_dictionaries(std::byte* one, std::byte* other) const;

  // Returns the places at which the packages of a loader's classes point to its unnamed module.
  [[nodiscard]] std::vector<std::byte**> modules_of_packages(std::byte* data) const;

  // Swaps all that ties a ClassLoaderData to its loader: the pointer to that object, its names for error messages, its
  // unnamed module and its dictionary. `unused` must have no classes, and `modules` are those of the packages of
  // `full`. The caller must then swap the two loaders' own pointers.
  void swap_owners(std::byte* full, const std::vector<std::byte**>& modules, std::byte* unused) const;

 private:
  void swap_part(std::byte* one, std::byte* other, size_t part, size_t owner_in_part) const;

  size_t classes_;
  size_t modules_;
  size_t unnamed_module_;
  size_t dictionary_;
  size_t package_in_class_;
  size_t loader_class_;
  size_t owner_in_module_;
  size_t owner_in_dictionary_;
  size_t module_in_package_;
};

}  // namespace zygote
