#include "runtime/hotspot/loader_data.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

constexpr size_t kWord = sizeof(void*);

std::byte*& pointer_at(std::byte* object, size_t offset) { return field_at<std::byte*>(object, offset); }

size_t find_pointer(std::byte* object, size_t first_offset, const std::byte* value, std::string_view field) {
  constexpr size_t kMostWords = 24;
  for (size_t offset = first_offset; object != nullptr && offset < first_offset + kMostWords * kWord; offset += kWord) {
    if (pointer_at(object, offset) == value) return offset;
  }
  throw Error(concat("this VM cannot be forked: it has no ", field));
}

}  // namespace

// The list of classes is followed by the tables of packages and modules, the unnamed module and the dictionary.
LoaderDataLayout::LoaderDataLayout(VmClass sample, VmClass loader_class)
    : classes_(field_offset({"ClassLoaderData"}, "_klasses")),
      modules_(classes_ + 2 * kWord),
      unnamed_module_(classes_ + 3 * kWord),
      dictionary_(classes_ + 4 * kWord),
      package_in_class_(field_offset({"InstanceKlass"}, "_array_klasses") - kWord),
      loader_class_(find_pointer(sample.loader_data(), dictionary_, loader_class.address(),
                                 "ClassLoaderData::_class_loader_klass")),
      owner_in_module_(find_pointer(pointer_at(sample.loader_data(), unnamed_module_), 0, sample.loader_data(),
                                    "ModuleEntry::_loader_data")),
      owner_in_dictionary_(find_pointer(pointer_at(sample.loader_data(), dictionary_), 0, sample.loader_data(),
                                        "Dictionary::_loader_data")),
      module_in_package_(find_pointer(pointer_at(sample.address(), package_in_class_), 0,
                                      pointer_at(sample.loader_data(), unnamed_module_), "PackageEntry::_module")) {}

bool LoaderDataLayout::is_unused(std::byte* data) const {
  return pointer_at(data, classes_) == nullptr && pointer_at(data, modules_) == nullptr;
}

void LoaderDataLayout::swap_part(std::byte* one, std::byte* other, size_t part, size_t owner_in_part) const {
  std::swap(pointer_at(one, part), pointer_at(other, part));
  for (std::byte* owner : {one, other}) pointer_at(pointer_at(owner, part), owner_in_part) = owner;
}

void LoaderDataLayout::swap_dictionaries(std::byte* one, std::byte* other) const {
  swap_part(one, other, dictionary_, owner_in_dictionary_);
}

std::vector<std::byte**> LoaderDataLayout::modules_of_packages(std::byte* data) const {
  std::set<std::byte**> places;
  for (const VmClass type : VmClass::all_of_loader(data)) {
    if (std::byte* const package = pointer_at(type.address(), package_in_class_)) {
      places.insert(&pointer_at(package, module_in_package_));
    }
  }
  return {places.begin(), places.end()};
}

// A ClassLoaderData points to its loader through a handle, which is the address of a slot that the garbage collector
// keeps up to date. Only the addresses are swapped, so a collection may happen at any time.
void LoaderDataLayout::swap_owners(std::byte* full, const std::vector<std::byte**>& modules, std::byte* unused) const {
  static const size_t loader = field_offset({"ClassLoaderData"}, "_class_loader");
  const size_t name = loader_class_ + kWord;
  const size_t name_and_id = loader_class_ + 2 * kWord;
  for (const size_t offset : {loader, loader_class_, name, name_and_id}) {
    std::swap(pointer_at(full, offset), pointer_at(unused, offset));
  }
  swap_part(full, unused, unnamed_module_, owner_in_module_);
  for (std::byte** module : modules) *module = pointer_at(full, unnamed_module_);
  swap_dictionaries(full, unused);
}

}  // namespace zygote
