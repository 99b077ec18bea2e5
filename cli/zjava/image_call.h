#pragma once

// These functions fit one call to the image that is to serve it.

#include <span>

#include "cli/zjava/held_jars.h"
#include "protocol/image/restored_state.h"
#include "protocol/image/tables.h"

namespace zygote {

// Leaves out of the app's class path what the template already has, if that is the start of it.
void divide_class_path(RestoredApp& app, std::span<const HeldJar> jars);

// Throws Error, naming the difference, if the image's warm-up has read something that is different for this app.
void check_call_is_warm(const ImageSummary& image, const RestoredApp& app);

}  // namespace zygote
