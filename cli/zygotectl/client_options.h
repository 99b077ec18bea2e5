#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "cli/zygotectl/reports.h"
#include "protocol/client/connection.h"

namespace zygote {

// The options from zygotectl's command line.
struct ClientOptions {
  std::optional<std::string> named_socket;
  std::optional<uid_t> socket_owner;
  std::string socket_directory;
  bool json = false;
  bool takes_any_arguments = false;
  bool all = false;
  bool off = false;
  bool prints_home = false;
  bool zero = false;
  bool is_java_command = false;
  bool follow = false;
  std::string shell;
  SpawnRequest spawn;
  std::string class_path;
  std::string report;
  std::string signal = "TERM";
  std::string profile;
  std::string config;
  std::string cache;
  std::string image;

  [[nodiscard]] Format format() const { return json ? Format::kJson : Format::kTable; }
  // Returns the daemon's socket: the named one, or else that of the zygote in `socket_directory`, or else
  // $ZYGOTE_SOCKET, or else an empty string. Throws Error if the directory has several zygotes and none is the default.
  [[nodiscard]] std::string socket() const;
  // Throws Error if no socket is given, or nobody listens there.
  [[nodiscard]] Connection connect() const;
};

// Returns "--socket PATH", with the path of the daemon that systemd serves if there is one.
std::string socket_advice();

// A failure whose message quotes what another program has said, and so may have several lines.
class ProgramError : public Error {
 public:
  using Error::Error;
};

}  // namespace zygote
