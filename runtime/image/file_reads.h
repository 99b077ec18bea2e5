#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/file_stamp.h"
#include "base/jdk/jdk.h"

// A preload list or a warm-up may read files, such as its configuration. Without an image, a restart would make it read
// them again. So an image must not be used once one of them has changed.

namespace zygote {

// Begins to note the files that Java code opens or looks for. `on_open` is called with each descriptor that it gets.
// Throws Error.
void note_file_reads(const Jdk& jdk, void (*on_open)(int fd, const char* path) = nullptr);
// Notes those of a JNI library too. Call this before the JVM loads the library.
void note_file_reads_of(const std::string& native_library);

void stop_noting_file_reads();

// Returns the files and folders that were opened for reading since the last call.
std::vector<FileStamp> take_recent_file_reads();
// Returns the paths, as they were given, that the kernel has resolved against the working directory since the last
// call.
std::set<std::string> take_relative_paths();

// Returns the stamps on which a checkpoint depends: those of the files that the app has read, listed or looked for.
// It leaves out the system's own files, the files that the app writes, and the listings of the folders that hold those.
std::vector<FileStamp> inputs_of_running_app(const std::vector<std::string>& vm_options);

// Stops noting, and returns the stamps of the files. A file that the code wrote before it read it is left out.
std::vector<FileStamp> take_file_reads(const std::vector<std::string>& vm_options);

}  // namespace zygote
