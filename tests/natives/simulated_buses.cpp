// Preloaded into a JVM, this answers the ioctls of i2c-dev and spidev on any file, since Debian's kernels simulate
// neither bus. The I2C chip is a memory of 256 bytes at address 0x50. The SPI chip answers each byte with its inverse.

#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <linux/spi/spidev.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <span>

namespace {

constexpr uintptr_t kChipAddress = 0x50;

int no_answer() {
  errno = ENXIO;
  return -1;
}

void access_chip(bool reading, uint8_t& position, std::span<uint8_t> bytes) {
  static std::array<uint8_t, 256> memory{};
  for (uint8_t& byte : bytes) {
    uint8_t& cell = memory.at(position++);
    (reading ? byte : cell) = reading ? cell : byte;
  }
}

int smbus(const i2c_smbus_ioctl_data& request) {
  std::span<uint8_t> bytes(request.data->block);
  if (request.size == I2C_SMBUS_BYTE_DATA) bytes = bytes.first(1);
  if (request.size == I2C_SMBUS_WORD_DATA) bytes = bytes.first(2);
  if (request.size == I2C_SMBUS_I2C_BLOCK_DATA) bytes = bytes.subspan(1, bytes[0]);
  uint8_t position = request.command;
  access_chip(request.read_write == I2C_SMBUS_READ, position, bytes);
  return 0;
}

int i2c_transfer(const i2c_rdwr_ioctl_data& request) {
  static uint8_t position = 0;
  for (const i2c_msg& message : std::span(request.msgs, request.nmsgs)) {
    if (message.addr != kChipAddress) return no_answer();
    const bool reading = (message.flags & I2C_M_RD) != 0;
    const std::span bytes(message.buf, message.len);
    if (!reading && !bytes.empty()) position = bytes[0];
    if (!bytes.empty()) access_chip(reading, position, bytes.subspan(reading ? 0 : 1));
  }
  return static_cast<int>(request.nmsgs);
}

int spi(unsigned long request, void* argument) {
  static std::map<unsigned long, uint32_t> settings{{_IOC_NR(SPI_IOC_RD_MODE32), SPI_CS_HIGH}};
  if (request == SPI_IOC_MESSAGE(1)) {
    if ((settings[_IOC_NR(SPI_IOC_RD_MODE32)] & SPI_CS_HIGH) == 0) return no_answer();
    const auto& transfer = *static_cast<spi_ioc_transfer*>(argument);
    const std::span sent(reinterpret_cast<uint8_t*>(transfer.tx_buf), transfer.len);
    std::ranges::transform(sent, reinterpret_cast<uint8_t*>(transfer.rx_buf), std::bit_not<uint8_t>());
    return static_cast<int>(transfer.len);
  }
  void* setting = &settings[_IOC_NR(request)];
  const bool reading = _IOC_DIR(request) == _IOC_READ;
  std::memcpy(reading ? argument : setting, reading ? setting : argument, _IOC_SIZE(request));
  return 0;
}

}  // namespace

extern "C" int ioctl(int fd, unsigned long request, ...) {
  static std::map<int, uintptr_t> selected;
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  switch (request) {
    case I2C_SLAVE:
      selected[fd] = reinterpret_cast<uintptr_t>(argument);
      return 0;
    case I2C_FUNCS:
      *static_cast<unsigned long*>(argument) = I2C_FUNC_I2C;
      return 0;
    case I2C_SMBUS:
      return selected[fd] == kChipAddress ? smbus(*static_cast<i2c_smbus_ioctl_data*>(argument)) : no_answer();
    case I2C_RDWR:
      return i2c_transfer(*static_cast<i2c_rdwr_ioctl_data*>(argument));
    default:
      if (_IOC_TYPE(request) == SPI_IOC_MAGIC) return spi(request, argument);
      return static_cast<int>(::syscall(SYS_ioctl, fd, request, argument));
  }
}
