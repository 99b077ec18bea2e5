#pragma once

// A class loader need not say which jar a class came from. These functions find the jars that it may have read.

#include <string>
#include <vector>

#include "base/jdk/jdk.h"

namespace zygote {

// Call this in the template, after any use of runtime/image/file_reads.h.
void note_opened_jars(const Jdk& jdk);

// Returns the canonical paths of the files named *.jar that Java code has opened since, oldest first.
std::vector<std::string> opened_jars();

}  // namespace zygote
