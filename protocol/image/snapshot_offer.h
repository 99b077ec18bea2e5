#pragma once

#include "protocol/image/tables.h"

namespace zygote {

// An image is made from a snapshot, which is a child of the template that never thaws. Frozen code cannot allocate
// memory, so the snapshot does not write the image. It sends this on its socket, with descriptors for its /proc/self
// and /proc/self/mem, and holds still until the socket is closed.
struct SnapshotOffer {
  EntryPoint entry;
};

// The bytes with which the daemon asks its template for a child or for a snapshot.
inline constexpr char kForkChild = 'f';
inline constexpr char kForkSnapshot = 's';

}  // namespace zygote
