#pragma once

#include <cstdint>
#include <vector>

#include "runtime/hotspot/metadata.h"

namespace zygote {

struct VmField {
  VmClass holder;
  Signature signature;
  AccessFlags flags;
  uint16_t index;   // among the holder's fields
  uint32_t offset;  // in an object, or for a static field in the holder's Class
};

// Returns the fields that the class declares, without those that HotSpot adds to it.
std::vector<VmField> fields_of(VmClass type);

}  // namespace zygote
