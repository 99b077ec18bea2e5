#include "daemon/server/listener.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "daemon/config/inherited_sockets.h"

namespace zygote {
namespace {

// Without the lock, two daemons that start together could each take the other's socket for stale.
UniqueFd claim(const std::string& path, mode_t mode) {
  unix_address(path);
  const ScopedUmask folder_mode((mode & S_IWOTH) != 0 ? 022 : 077);
  std::error_code ignored;  // if the folder is missing, opening the lock file reports it
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  struct stat existing {};
  if (::lstat(path.c_str(), &existing) == 0 && !S_ISSOCK(existing.st_mode)) {
    throw Error(concat(path, " exists and is not a socket"));
  }
  UniqueFd lock = open_file(path + ".lock", O_RDONLY | O_CREAT | O_NOFOLLOW, 0600);
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) < 0 || try_connect_unix(path)) {
    throw Error(concat("another daemon is already listening on ", path));
  }
  ::unlink(path.c_str());
  return lock;
}

}  // namespace

Listener::OwnSocket::OwnSocket(const Listener& listener, mode_t file_mode)
    : mode(file_mode),
      file(listener.path_, SOCK_STREAM, mode),
      acceptor(listener.loop_, file.get(), listener.on_connection_) {}

Listener::Listener(EventLoop& loop, std::string path, mode_t mode, Acceptor::OnConnection on_connection)
    : loop_(loop), path_(std::move(path)), on_connection_(std::move(on_connection)) {
  // An abstract socket has no mode, so only the policy keeps other users out.
  const bool is_abstract = path_.starts_with('@');
  if (is_abstract || is_inherited_socket(path_)) {
    adopted_ = is_abstract ? listen_on_abstract_name(path_) : adopt_socket(path_);
    adopted_acceptor_.emplace(loop_, adopted_.get(), on_connection_);
  } else {
    lock_ = claim(path_, mode);
    own_ = std::make_unique<OwnSocket>(*this, mode);
  }
}

// This binds a new socket, because chmod() would follow a link that someone who can write to the folder has put there.
void Listener::set_mode(mode_t mode) {
  try {
    if (own_ && own_->mode != mode) replaced_ = std::exchange(own_, std::make_unique<OwnSocket>(*this, mode));
  } catch (const Error& error) {
    log::error(error.what());
  }
}

}  // namespace zygote
