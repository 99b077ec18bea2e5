#pragma once

// This file corrects what ProcessHandle reports about an app. The kernel gives zygote-template or zjava as the app's
// executable, and the time of the fork as its start time. For a spare, that time can be long before its request.

#include "protocol/messages.h"
#include "runtime/natives/jni/registration.h"

namespace zygote {

RegJNIRec process_info_natives();

// A forked app starts when its request arrives. A restored one started with its process, as under java.
enum class ProcessStart { kWithRequest, kWithProcess };

// Makes ProcessHandle describe this process as a run of `program`. Call this before the repairs.
void begin_process_info(const Program& program, ProcessStart start);

}  // namespace zygote
