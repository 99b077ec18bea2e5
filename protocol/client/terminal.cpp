#include "protocol/client/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "protocol/client/job_control.h"

namespace zygote {
namespace {

constexpr int kTerminalFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
constexpr tcflag_t kExternalProcessing = EXTPROC;

// Returns the terminal's device number. For /dev/tty, this gives the terminal behind it, which fstat() does not.
dev_t terminal_device(int descriptor) {
  unsigned int number = 0;
  ::ioctl(descriptor, TIOCGDEV, &number);
  return number;
}

bool is_readable(int descriptor) {
  pollfd input{.fd = descriptor, .events = POLLIN};
  return ::poll(&input, 1, 0) == 1;
}

bool same_modes(const termios& left, const termios& right) {
  return left.c_iflag == right.c_iflag && left.c_oflag == right.c_oflag && left.c_lflag == right.c_lflag &&
         std::ranges::equal(left.c_cc, right.c_cc);
}

// Writes to a terminal that has hung up fail. The error is ignored, because there is nowhere left to report it.
void show(int terminal, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(terminal, bytes.data(), bytes.size());
    pollfd room{.fd = terminal, .events = POLLOUT};
    if (written < 0 && (errno != EAGAIN || ::poll(&room, 1, -1) < 0)) return;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

std::string without_added_returns(std::string_view output) {
  std::string text;
  for (const char character : output) {
    if (character == '\n' && text.ends_with('\r')) text.pop_back();
    text += character;
  }
  return text;
}

}  // namespace

std::optional<Terminal> Terminal::open() {
  UniqueFd real(::open("/dev/tty", kTerminalFlags | O_NONBLOCK));
  if (!real) return std::nullopt;
  return Terminal(std::move(real));
}

Terminal::Terminal(UniqueFd real)
    : real_(std::move(real)),
      master_(open_file("/dev/ptmx", kTerminalFlags | O_NONBLOCK)),
      events_(check(::epoll_create1(EPOLL_CLOEXEC), "cannot watch a terminal")) {
  check(::unlockpt(master_.get()), "cannot unlock a pty");
  ::tcgetattr(real_.get(), &shared_modes_);
  if (!is_in_background()) modes_at_start_ = shared_modes_;
  set_app_modes(shared_modes_);
  copy_size();
  // In packet mode a change of the pty's modes wakes its master.
  const int on = 1;
  check(::ioctl(master_.get(), TIOCPKT, &on), "cannot watch a pty's modes");
  // A pty's master reports a hang-up for as long as nobody has the other side open. The watch is edge-triggered, or it
  // would fire all that time.
  epoll_event change{.events = EPOLLIN | EPOLLET};
  check(::epoll_ctl(events_.get(), EPOLL_CTL_ADD, master_.get(), &change), "cannot watch a pty");
}

UniqueFd Terminal::open_app_side() const {
  return UniqueFd(check(::ioctl(master_.get(), TIOCGPTPEER, kTerminalFlags), "cannot open a pty"));
}

void Terminal::relay(pid_t app) {
  epoll_event change{};
  ::epoll_wait(events_.get(), &change, 1, 0);
  const bool is_open = copy_output();
  // After a hang-up the real terminal is always readable, so we must stop waiting for its input. tcgetpgrp() fails
  // then, which makes this condition false.
  wants_input_ = is_open && ::tcgetpgrp(real_.get()) == ::getpgrp() && !is_exiting(app);
  if (wants_input_) copy_input();
}

bool Terminal::copy_size() {
  winsize real{};
  winsize app{};
  if (::ioctl(real_.get(), TIOCGWINSZ, &real) != 0 || ::ioctl(master_.get(), TIOCGWINSZ, &app) != 0) return false;
  return std::memcmp(&real, &app, sizeof real) != 0 && ::ioctl(master_.get(), TIOCSWINSZ, &real) == 0;
}

void Terminal::finish(bool app_was_killed) {
  copy_output();
  // The modes are restored only if the app wrote to the terminal or changed them through its pty. In `spawn X | less`,
  // the pager has set the modes, and we must leave them alone.
  if (app_was_killed && modes_at_start_ && (shows_app_output_ || has_set_modes_) && !is_in_background()) {
    ::tcsetattr(real_.get(), TCSANOW, &*modes_at_start_);
  }
}

bool Terminal::is_in_background() const {
  const pid_t foreground = ::tcgetpgrp(real_.get());
  return foreground > 0 && foreground != ::getpgrp();
}

dev_t Terminal::device() const { return terminal_device(real_.get()); }

bool Terminal::is_open_as(int descriptor) const { return terminal_device(descriptor) == device(); }

// The real terminal has echoed and edited the input already. EXTPROC keeps the pty from doing so again.
void Terminal::set_app_modes(const termios& modes) {
  termios app = modes;
  app.c_lflag |= kExternalProcessing;
  ::tcsetattr(master_.get(), TCSANOW, &app);
}

void Terminal::share_modes() {
  termios real{};
  termios app{};
  if (is_in_background() || ::tcgetattr(real_.get(), &real) != 0 || ::tcgetattr(master_.get(), &app) != 0) return;
  const bool lost_flag = (app.c_lflag & kExternalProcessing) == 0;  // as after `stty sane`
  app.c_lflag &= ~kExternalProcessing;
  if (!same_modes(app, shared_modes_)) {
    shared_modes_ = app;
    has_set_modes_ = true;
    ::tcsetattr(real_.get(), TCSANOW, &app);
  } else if (lost_flag || !same_modes(real, shared_modes_)) {
    shared_modes_ = real;
    set_app_modes(real);
  }
}

// Returns whether any process has the app's side of the pty open.
bool Terminal::copy_output() {
  std::array<char, 4096> packet{};
  for (;;) {
    const ssize_t size = ::read(master_.get(), packet.data(), packet.size());
    const bool is_open = size >= 0 || errno == EAGAIN;
    // The modes are copied between the read and the write, so that echo is off before a password prompt appears.
    share_modes();
    if (size <= 0) return is_open;
    if (packet[0] != TIOCPKT_DATA) continue;
    const std::string_view output = std::string_view(packet.data(), static_cast<size_t>(size)).substr(1);
    const bool adds_returns = (shared_modes_.c_oflag & OPOST) != 0 && (shared_modes_.c_oflag & ONLCR) != 0;
    show(real_.get(), adds_returns ? without_added_returns(output) : std::string(output));
  }
}

// Under EXTPROC, the kernel treats the end-of-file character as end-of-file only if it is the only unread byte. So we
// wait until the app has read all earlier input before we send it, and send nothing more until the app has read it.
void Terminal::copy_input() {
  if (end_of_file_ == EndOfFile::kNone) copy_typed();
  if (end_of_file_ == EndOfFile::kNone) return;
  if (is_readable(open_app_side().get())) {
    wants_input_ = false;
  } else if (std::exchange(end_of_file_, EndOfFile::kNone) == EndOfFile::kTyped) {
    give_app(concat(static_cast<char>(shared_modes_.c_cc[VEOF])));
    end_of_file_ = EndOfFile::kGiven;
  }
}

void Terminal::copy_typed() {
  if (!is_readable(real_.get())) return;
  std::array<char, 4096> input{};
  const ssize_t size = ::read(real_.get(), input.data(), input.size());
  if (size == 0 && (shared_modes_.c_lflag & ICANON) != 0) end_of_file_ = EndOfFile::kTyped;
  if (size > 0) give_app({input.data(), static_cast<size_t>(size)});
}

// If the pty's input buffer is full, the rest of the input is dropped, as a real terminal would drop it.
void Terminal::give_app(std::string_view input) {
  if (::write(master_.get(), input.data(), input.size()) < 0) wants_input_ = false;
}

}  // namespace zygote
