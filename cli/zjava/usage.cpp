#include "cli/zjava/usage.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <utility>

#include "base/files.h"
#include "cli/zjava/folders.h"

namespace zygote {
namespace {

using std::chrono::nanoseconds;

nanoseconds time_of_day() { return std::chrono::system_clock::now().time_since_epoch(); }

}  // namespace

Usage Usage::read(const ImagePlace& place) {
  const UniqueFd file(::open(place.file(kEnding).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  Usage usage;
  const bool is_whole = file && ::read(file.get(), &usage, sizeof usage) == sizeof usage;
  return is_whole && usage.last_call >= 0 ? usage : Usage{};
}

void Usage::write(const ImagePlace& place) const {
  if (!is_within_file_size_limit(sizeof *this)) return;
  try {
    write_all(open_own_file(place.file(kEnding), O_WRONLY | O_CREAT).get(),
              {reinterpret_cast<const char*>(this), sizeof *this});
  } catch (const SystemError&) {
    return;  // The disk is full or read-only.
  }
}

void Usage::count_call() {
  constexpr std::chrono::days kDay{1};
  const nanoseconds earlier(std::exchange(last_call, time_of_day().count()));
  if (earlier / kDay != nanoseconds(last_call) / kDay) ++days;
  ++calls;
}

bool Usage::count_hit(const std::string& program) {
  constexpr uint64_t kLongestGap = 64;
  count_call();
  const uint64_t bit = uint64_t{1} << std::hash<std::string>()(program) % 64;
  const bool is_new_program = (std::exchange(programs, programs | bit) & bit) == 0;
  return std::has_single_bit(++hits) || hits % kLongestGap == 0 || is_new_program;
}

// The clock may have been set back.
int64_t Usage::idle_seconds() const {
  return std::abs((time_of_day() - nanoseconds(last_call)) / std::chrono::seconds(1));
}

int Usage::rank() const {
  if (std::chrono::seconds(idle_seconds()) > std::chrono::weeks(1) || calls < 2) return 0;
  return days < 2 ? 1 : 2;
}

}  // namespace zygote
