#pragma once

#include "protocol/image/handover.h"

namespace zygote {

struct SnapshotEnd {
  const Handover* handover = nullptr;  // set in a process that has been restored from the image
  bool was_answered = false;           // otherwise, whether the other end sent a byte before it closed the socket
};

// Lets the other end of `socket` save this frozen process. It returns here, and again in each restored process.
SnapshotEnd hold_still_for_snapshot(int socket) noexcept;

// Turns this fork of a frozen template into a snapshot (see protocol/image/snapshot_offer.h), which exits once the
// other end of `socket` has saved it. The call returns only in a process that has been restored from that image. That
// process is still frozen, and has all signals blocked.
const Handover& offer_snapshot(int socket) noexcept;

// Gives up a restore, in the way that the loader asked for.
[[noreturn]] void take_way_out(const Handover& handover) noexcept;

}  // namespace zygote
