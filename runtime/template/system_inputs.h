#pragma once

// The files of the system and of the JDK on which a template depends, apart from its class path.

#include <string>
#include <vector>

#include "base/jdk/jdk.h"
#include "protocol/image/mappable_blocks.h"
#include "protocol/template/boot_messages.h"

namespace zygote {

// Returns the files that the JVM and the C library look for only while they start. The list includes files that do not
// exist, because the template is also out of date if one of them appears.
std::vector<std::string> files_sought_at_start(const TemplateSpec& spec);

// Returns the files that this process has open or mapped, and the paths at which a new library would take the place of
// one that is loaded.
std::vector<std::string> files_in_use(const TemplateSpec& spec, const Jdk& jdk);

// A foreign library is one that is neither the JDK's nor one that the JDK needs. The result is empty if none is loaded.
MappableBlocks find_mappable_blocks(const Jdk& jdk);

}  // namespace zygote
