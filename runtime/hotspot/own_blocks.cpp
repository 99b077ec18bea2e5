#include "runtime/hotspot/own_blocks.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "runtime/hotspot/code_cache.h"
#include "runtime/hotspot/metadata.h"

namespace zygote {
namespace {

uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

std::vector<JavaHeap::Space> spaces_of_heap() {
  try {
    return JavaHeap().spaces();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

// HotSpot aligns the heap's spaces and the areas for metadata to more than a block.
std::vector<uint64_t> blocks_of_vm(uint64_t block_size) {
  std::set<uint64_t> blocks;
  const auto add = [&](uint64_t start, uint64_t end) {
    for (uint64_t block = start / block_size * block_size; block < end; block += block_size) blocks.insert(block);
  };
  for (const JavaHeap::Space& space : spaces_of_heap()) {
    add(address_of(space.used.data()), address_of(space.free.data()));
  }
  const MemoryRange code = CodeCache::reserved();
  for (const MemoryRange range : CodeCache::ranges_of_methods()) {
    add(std::max(address_of(range.data()), address_of(code.data()) + block_size),
        std::min(address_of(range.data()) + range.size(), address_of(code.data()) + code.size() - block_size));
  }
  for (const VmClass type : VmClass::all()) {
    add(address_of(type.address()), address_of(type.address()) + 1);
    for (const VmMethod method : type.methods()) add(address_of(method.address()), address_of(method.address()) + 1);
  }
  return {blocks.begin(), blocks.end()};
}

}  // namespace zygote
