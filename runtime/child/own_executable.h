#pragma once

// An app's /proc/self/exe is zygote-template. A program that runs its own executable expects it to be java, so
// zygote-template then finds the app's java and runs that.

#include <sys/types.h>

#include <optional>

#include "base/jdk/jdk.h"

namespace zygote {

// Returns whether the process may be a template, a fork of one or a restored app. The result is false if we may not
// inspect the process.
bool runs_template_program(pid_t pid);

// Returns the JDK whose JVM a template or its fork has loaded, and nothing for any other process.
std::optional<Jdk> jdk_of_template(pid_t pid);

// Returns whether standard input is a socket that our parent created, as it is when a daemon starts its template.
bool was_started_as_template();

// Replaces this process with the java of the app that started it. If that fails, it prints the reason and exits.
[[noreturn]] void exec_java_of_app(char** arguments);

}  // namespace zygote
