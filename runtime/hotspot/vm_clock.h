#pragma once

// HotSpot has one clock, which counts from the JVM's creation. A child must not set it back. G1 remembers the times of
// its past pauses and of its next service tasks, and would put off marking and periodic collections until the clock had
// caught up. But the times that an app sees, in GcInfo and `jcmd VM.uptime`, count from two stored readings of that
// clock. A child moves those two readings instead.

#include <chrono>

namespace zygote {

// Call this after the JVM has been created. If libjvm has no symbol table, these functions do nothing.
void prepare_app_clock();

// This does not change System.nanoTime(), and does nothing once an app has started.
void advance_vm_clock(std::chrono::nanoseconds time);

// Makes GcInfo and `jcmd VM.uptime` count from the present moment.
void start_app_clock();

}  // namespace zygote
