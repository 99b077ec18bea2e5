#pragma once

#include "protocol/image/handover.h"

namespace zygote {

// Turns this fork of a frozen template into a snapshot (see protocol/image/snapshot_offer.h), which exits once the
// other end of `socket` has saved it. The call returns only in a process that has been restored from that image. That
// process is still frozen, and has all signals blocked.
const Handover& offer_snapshot(int socket) noexcept;

// Gives up a restore, in the way that the loader asked for.
[[noreturn]] void take_way_out(const Handover& handover) noexcept;

}  // namespace zygote
