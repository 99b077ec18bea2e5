#pragma once

#include "protocol/image/read_ahead.h"
#include "runtime/memory/memory_saver.h"

namespace zygote {

// Has look_after_memory() end this way of reading once the app has started.
void end_after_start(NarrowReading reading);

// An app's first thread, which the JVM does not know, spends the rest of its life here. The saver may be null. An app
// that is restored from a checkpoint has been through a full collection since it started.
[[noreturn]] void look_after_memory(MemorySaver* saver, bool has_collected_since_start);

}  // namespace zygote
