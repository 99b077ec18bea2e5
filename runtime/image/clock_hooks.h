#pragma once

namespace zygote {

// Makes libjvm use the MovableClock, both to read the time and for its timed waits. Other libraries keep the kernel's
// clock. Call this before the JVM is created. Throws Error.
void give_vm_movable_clock();

// Has libjvm call the function whenever it is about to read a clock. Call this at most once, after
// give_vm_movable_clock() if that is called at all. Throws Error.
void observe_vm_clock(void (*observer)());

// A thread that was frozen in a timed wait has a deadline on the kernel's clock, which after a reboot may be days away.
// This wakes each such thread, and HotSpot then waits again for the time that is left. Call it once, after the thaw.
void wake_timed_waits();

}  // namespace zygote
