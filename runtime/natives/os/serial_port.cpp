#include <asm/termbits.h>
#include <linux/serial.h>

#include <array>

#include "SerialPort_jni.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {
namespace {

// termios2 is the kernel's own form. Unlike glibc's termios, it takes any speed.
termios2 line_settings(int fd) { return query<termios2>(fd, TCGETS2, "cannot read the line's settings"); }

void apply_settings(int fd, const termios2& settings) { control(fd, TCSETS2, &settings, "cannot set up the line"); }

void assign_bits(tcflag_t& word, tcflag_t mask, bool set) { word = set ? word | mask : word & ~mask; }

int modem_bit(jint ordinal) {
  return std::array{TIOCM_DTR, TIOCM_RTS, TIOCM_CTS, TIOCM_DSR, TIOCM_CAR, TIOCM_RNG}.at(static_cast<size_t>(ordinal));
}

}  // namespace

void SerialPort::makeRaw(JNIEnv*, jint fd) {
  termios2 settings = line_settings(fd);
  settings.c_iflag = IGNBRK;
  settings.c_oflag = 0;
  settings.c_lflag = 0;
  // Speed 0 would hang up, so the speed stays until it is set.
  settings.c_cflag = (settings.c_cflag & (CBAUD | HUPCL)) | CS8 | CREAD | CLOCAL;
  settings.c_cc[VMIN] = 1;
  settings.c_cc[VTIME] = 0;
  apply_settings(fd, settings);
}

jint SerialPort::speed(JNIEnv*, jint fd) { return static_cast<jint>(line_settings(fd).c_ospeed); }

void SerialPort::setSpeed(JNIEnv*, jint fd, jint baud_rate) {
  termios2 settings = line_settings(fd);
  assign_bits(settings.c_cflag, CBAUD | CIBAUD, false);
  settings.c_cflag |= BOTHER;
  settings.c_ispeed = settings.c_ospeed = narrow<speed_t>(baud_rate, "the baud rate", 1);
  apply_settings(fd, settings);
}

void SerialPort::setFrame(JNIEnv*, jint fd, jint data_bits, bool parity, bool odd, jint stop_bits) {
  constexpr std::array<tcflag_t, 4> kSizes{CS5, CS6, CS7, CS8};
  termios2 settings = line_settings(fd);
  assign_bits(settings.c_cflag, CSIZE, false);
  settings.c_cflag |= kSizes.at(narrow<size_t>(data_bits, "the data bits", 5, 8) - 5);
  assign_bits(settings.c_cflag, CSTOPB, narrow<int>(stop_bits, "the stop bits", 1, 2) == 2);
  assign_bits(settings.c_cflag, PARENB, parity);
  assign_bits(settings.c_cflag, PARODD, odd);
  assign_bits(settings.c_iflag, INPCK | IGNPAR, parity);  // drops a byte whose parity is wrong
  apply_settings(fd, settings);
}

void SerialPort::setFlow(JNIEnv*, jint fd, bool hardware, bool software) {
  termios2 settings = line_settings(fd);
  assign_bits(settings.c_cflag, CRTSCTS, hardware);
  assign_bits(settings.c_iflag, IXON | IXOFF, software);
  apply_settings(fd, settings);
}

void SerialPort::switchRs485(JNIEnv*, jint fd, bool enabled) {
  auto settings = query<serial_rs485>(fd, TIOCGRS485, "cannot read the RS-485 mode");
  assign_bits(settings.flags, SER_RS485_ENABLED | SER_RS485_RTS_ON_SEND, enabled);
  assign_bits(settings.flags, SER_RS485_RTS_AFTER_SEND, false);
  control(fd, TIOCSRS485, &settings, "cannot set the RS-485 mode");
}

void SerialPort::switchExclusive(JNIEnv*, jint fd, bool exclusive) {
  control(fd, exclusive ? TIOCEXCL : TIOCNXCL, nullptr, "cannot set exclusive use");
}

jint SerialPort::unreadBytes(JNIEnv*, jint fd) { return query<int>(fd, TIOCINQ, "cannot count the input"); }

// With an argument other than 0, TCSBRK sends no break: it is tcdrain().
void SerialPort::drainOutput(JNIEnv*, jint fd) { control(fd, TCSBRK, 1L, "cannot drain"); }

void SerialPort::flushBoth(JNIEnv*, jint fd) { control(fd, TCFLSH, long{TCIOFLUSH}, "cannot discard"); }

void SerialPort::switchBreak(JNIEnv*, jint fd, bool held) {
  control(fd, held ? TIOCSBRK : TIOCCBRK, nullptr, "cannot set the break");
}

bool SerialPort::modemLine(JNIEnv*, jint fd, jint line) {
  return (query<int>(fd, TIOCMGET, "cannot read the control lines") & modem_bit(line)) != 0;
}

void SerialPort::setModemLine(JNIEnv*, jint fd, jint line, bool asserted) {
  const int bit = modem_bit(line);
  control(fd, asserted ? TIOCMBIS : TIOCMBIC, &bit, "cannot set a control line");
}

}  // namespace zygote::os
