#include <sys/timex.h>

#include "SystemClock_jni.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {
namespace {

jlong read_clock(clockid_t clock) {
  timespec now{};
  check(::clock_gettime(clock, &now), "cannot read the clock");
  return to_nanos(now);
}

}  // namespace

jlong SystemClock::uptimeNanos(JNIEnv*) { return read_clock(CLOCK_MONOTONIC); }
jlong SystemClock::elapsedRealtimeNanos(JNIEnv*) { return read_clock(CLOCK_BOOTTIME); }
jlong SystemClock::rawNanos(JNIEnv*) { return read_clock(CLOCK_MONOTONIC_RAW); }
jlong SystemClock::currentThreadTimeNanos(JNIEnv*) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
jlong SystemClock::processTimeNanos(JNIEnv*) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

void SystemClock::sleepUntil(JNIEnv*, jlong uptime) {
  const timespec end = to_timespec(std::max<jlong>(uptime, 0));
  while (::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr) == EINTR) {
  }
}

bool SystemClock::isSynchronized(JNIEnv*) {
  timex state{};
  return check(::adjtimex(&state), "cannot read the clock's state") != TIME_ERROR;
}

void SystemClock::setRealtime(JNIEnv*, jlong seconds, jint nanos) {
  const timespec time{.tv_sec = narrow<time_t>(seconds, "the seconds since 1970", 0), .tv_nsec = nanos};
  check(::clock_settime(CLOCK_REALTIME, &time), "cannot set the clock");
}

}  // namespace zygote::os
