#pragma once

#include <chrono>

// A JVM has about 20 threads, and a short program needs only its main thread. Creating the others and letting them
// catch up on their timers would take a third of its time. So a restored app starts without them. They are revived
// when the main thread first waits for another, and otherwise after a few milliseconds.
//
// Until then, glibc and HotSpot hold their old ids. Only a native method that the template has not linked can use
// those, so linking a method waits for the threads. So does starting a thread, which might use up a limit.

namespace zygote {

// Makes libjvm report those events. Call this in a template that runs none of the program's code. Throws Error.
void watch_for_need_of_threads();

// Makes revive_late_threads() go ahead. It does nothing in a process that has all its threads.
void ask_for_late_threads() noexcept;

// The first thread calls these two, before and after it lets the main thread go on. It must take no lock in between,
// since a parked thread may hold it.
void expect_late_threads() noexcept;
void revive_late_threads(std::chrono::milliseconds longest_delay) noexcept;

}  // namespace zygote
