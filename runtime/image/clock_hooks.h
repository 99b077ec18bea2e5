#pragma once

namespace zygote {

// Makes libjvm use the MovableClock, both to read the time and for its timed waits. Other libraries keep the kernel's
// clock. Call this before the JVM is created. Throws Error.
void give_vm_movable_clock();

// A thread that was frozen in a timed wait has a deadline on the kernel's clock, which after a reboot may be days away.
// This wakes each such thread, and HotSpot then waits again for the time that is left. Call it once, after the thaw.
void wake_timed_waits();

}  // namespace zygote
