#pragma once

#include <string>
#include <vector>

#include "base/file_stamp.h"
#include "base/jdk/jdk.h"

// A preload list or a warm-up may read files, such as its configuration. Without an image, a restart would make it read
// them again. So an image must not be used once one of them has changed.

namespace zygote {

// Begins to note the files that Java code opens or looks for. Call it again after loading a native library, to include
// that library's calls. Throws Error.
void note_file_reads(const Jdk& jdk, const std::vector<std::string>& native_libraries);

// Ends that, and returns the present stamps of the files. Those that the code has also written are left out.
std::vector<FileStamp> take_file_reads(const std::vector<std::string>& vm_options);

}  // namespace zygote
