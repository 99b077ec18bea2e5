#pragma once

#include <sys/types.h>

#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace zygote::testing {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second);

struct Account {
  uid_t uid = 0;
  gid_t gid = 0;
  std::vector<gid_t> groups;
};

// In Command::descriptors, leaves the number closed.
inline constexpr int kClosed = -1;

// A program to run. It starts with default signal handling, pipes for stdio, and no other descriptor.
struct Command {
  Arguments argv;                                         // argv[0] is looked up on our PATH
  std::map<std::string, std::optional<std::string>> env;  // changes to our environment; nullopt unsets
  std::string cwd;                                        // ours if empty
  std::string input;
  std::map<int, int> descriptors;  // the program's number -> ours, or kClosed; 0, 1 and 2 replace the pipes
  std::optional<Account> account;
  std::function<void()> before_exec;  // runs in the forked process before it takes the account: umask, setrlimit
};

struct Result {
  std::string out;
  std::string err;
  int wait_status = 0;

  [[nodiscard]] bool ok() const { return wait_status == 0; }
  [[nodiscard]] int exit_code() const;  // -1 if a signal ended the program
  [[nodiscard]] int signal() const;     // 0 if it exited
  bool operator==(const Result&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Command& command);
std::ostream& operator<<(std::ostream& stream, const Result& result);

// Waits for the program to end and for its output pipes to close. Throws Error if it cannot start or hangs.
Result run(const Command& command);

// The program's stdout. Throws Error, showing the whole result, unless it exits with 0.
std::string output_of(const Command& command);

}  // namespace zygote::testing
