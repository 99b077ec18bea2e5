#pragma once

#include "protocol/image/verification.h"

namespace zygote {

// Takes a template's place for a daemon that serves a checkpoint. This process holds no JVM. Each of its children
// applies its plan, takes its request, and only then restores the checkpoint, so the app's sockets and files are opened
// with the app's own rights. The children still share the checkpoint's pages, through the page cache.
[[noreturn]] void serve_checkpoint(int control, VerifiedImage checkpoint);

}  // namespace zygote
