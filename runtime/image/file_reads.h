#pragma once

#include <string>
#include <vector>

#include "base/file_stamp.h"
#include "base/jdk/jdk.h"

// A preload list or a warm-up may read files, such as its configuration. Without an image, a restart would make it read
// them again. So an image must not be used once one of them has changed.

namespace zygote {

// Begins to note the files that Java code opens or looks for. Throws Error.
void note_file_reads(const Jdk& jdk);
// Notes those of a JNI library too. Call this before the JVM loads the library.
void note_file_reads_of(const std::string& native_library);

// Ends that, and returns the stamps of the files. A file that the code wrote before it read it is left out.
std::vector<FileStamp> take_file_reads(const std::vector<std::string>& vm_options);

}  // namespace zygote
