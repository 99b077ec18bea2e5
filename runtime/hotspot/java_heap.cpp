#include "runtime/hotspot/java_heap.h"

#include "base/error.h"
#include "runtime/hotspot/vm_structs.h"

namespace zygote {
namespace {

std::byte* collected_heap() {
  static std::byte* const heap = *static_field<std::byte*>("Universe", "_collectedHeap");
  return heap;
}

std::byte* pointer_in(std::byte* object, std::initializer_list<std::string_view> classes, std::string_view field) {
  return field_at<std::byte*>(object, field_offset(classes, field));
}

std::vector<std::byte*> spaces_of_generations(std::byte* young, const char* young_class, std::byte* old_space) {
  return {pointer_in(young, {young_class}, "_eden_space"), pointer_in(young, {young_class}, "_from_space"),
          pointer_in(young, {young_class}, "_to_space"), old_space};
}

}  // namespace

JavaHeap::JavaHeap() : heap_(collected_heap()) {
  if (VmFlag("UseSerialGC").get() != 0) {
    std::byte* const young = pointer_in(heap_, {"GenCollectedHeap", "SerialHeap"}, "_young_gen");
    std::byte* const old = pointer_in(heap_, {"GenCollectedHeap", "SerialHeap"}, "_old_gen");
    spaces_ = spaces_of_generations(young, "DefNewGeneration", pointer_in(old, {"TenuredGeneration"}, "_the_space"));
  } else if (VmFlag("UseParallelGC").get() != 0 && VmFlag("UseNUMA").get() == 0) {
    std::byte* const young = *static_field<std::byte*>("ParallelScavengeHeap", "_young_gen");
    std::byte* const old = *static_field<std::byte*>("ParallelScavengeHeap", "_old_gen");
    spaces_ = spaces_of_generations(young, "PSYoungGen", pointer_in(old, {"PSOldGen"}, "_object_space"));
  } else if (VmFlag("UseG1GC").get() != 0) {
    regions_ = heap_ + field_offset({"G1CollectedHeap"}, "_hrm") +
               field_offset({"HeapRegionManager", "G1HeapRegionManager"}, "_regions");
  } else {
    throw Error("the spaces of this collector are not known");
  }
  const auto offset_in_space = [this](std::string_view field) {
    if (regions_ != nullptr) return field_offset({"HeapRegion", "G1HeapRegion"}, field);
    if (VmFlag("UseSerialGC").get() != 0) return field_offset({"Space", "ContiguousSpace"}, field);
    return field_offset({"MutableSpace"}, field);
  };
  bottom_ = offset_in_space("_bottom");
  top_ = offset_in_space("_top");
  end_ = offset_in_space("_end");
}

std::vector<JavaHeap::Space> JavaHeap::spaces() const {
  std::span<std::byte* const> addresses = spaces_;
  if (regions_ != nullptr) {
    static const size_t first = field_offset({"G1HeapRegionTable"}, "_base");
    static const size_t count = field_offset({"G1HeapRegionTable"}, "_length");
    addresses = {field_at<std::byte**>(regions_, first), field_at<size_t>(regions_, count)};
  }
  std::vector<Space> spaces;
  for (std::byte* space : addresses) {
    if (space == nullptr) continue;  // G1 has never used this region.
    auto* const top = field_at<std::byte*>(space, top_);
    spaces.push_back({{field_at<std::byte*>(space, bottom_), top}, {top, field_at<std::byte*>(space, end_)}});
  }
  return spaces;
}

MemoryRange JavaHeap::reserved() {
  std::byte* const heap = collected_heap();
  static const size_t region = field_offset({"CollectedHeap"}, "_reserved");
  static const size_t start = field_offset({"MemRegion"}, "_start");
  static const size_t words = field_offset({"MemRegion"}, "_word_size");
  return {field_at<std::byte*>(heap, region + start), field_at<size_t>(heap, region + words) * sizeof(void*)};
}

bool JavaHeap::pins_regions() const {
  static const bool has_pins = has_field("G1HeapRegion", "_pinned_object_count");
  return regions_ != nullptr && has_pins;
}

uint32_t JavaHeap::collections() const {
  static const size_t offset = field_offset({"CollectedHeap"}, "_total_collections");
  return field_at<uint32_t>(heap_, offset);
}

// That count follows the count of all collections.
uint32_t JavaHeap::full_collections() const {
  static const size_t offset = field_offset({"CollectedHeap"}, "_total_collections") + sizeof(uint32_t);
  return field_at<uint32_t>(heap_, offset);
}

}  // namespace zygote
