#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <climits>

#include "Descriptor_jni.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {

jint Descriptor::poll(JNIEnv*, jint fd, jint events, jint alarm, jlong timeoutNanos) {
  std::array<pollfd, 2> entries{{{.fd = fd, .events = static_cast<short>(events)}, {.fd = alarm, .events = POLLIN}}};
  const timespec timeout = to_timespec(timeoutNanos);
  if (::ppoll(entries.data(), entries.size(), &timeout, nullptr) < 0 && errno != EINTR) throw_errno("cannot wait");
  return entries[0].revents;
}

jint Descriptor::readSome(JNIEnv* env, jint fd, jbyteArray buffer, jint offset, jint length) {
  std::string bytes(static_cast<size_t>(std::min(length, kMaxChunkBytes)), '\0');
  bytes.resize(static_cast<size_t>(check(TEMP_FAILURE_RETRY(::read(fd, bytes.data(), bytes.size())), "cannot read")));
  jni::copy_to_java(env, bytes, buffer, offset);
  return bytes.empty() ? -1 : static_cast<jint>(bytes.size());
}

jint Descriptor::writeSome(JNIEnv* env, jint fd, jbyteArray buffer, jint offset, jint length) {
  // Poll promises room for PIPE_BUF bytes. A longer write to a blocking file could wait where close() cannot end it.
  const jint most = blocks(env, fd) ? PIPE_BUF : kMaxChunkBytes;
  const std::string bytes = jni::to_bytes(env, buffer, offset, std::min(length, most));
  return static_cast<jint>(check(TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size())), "cannot write"));
}

bool Descriptor::blocks(JNIEnv*, jint fd) {
  return (check(::fcntl(fd, F_GETFL), "cannot read the flags") & O_NONBLOCK) == 0;
}

void Descriptor::setBlocks(JNIEnv*, jint fd, bool blocking) {
  int non_blocking = blocking ? 0 : 1;
  control(fd, FIONBIO, &non_blocking, "cannot set the flags");
}

void Descriptor::ring(JNIEnv*, jint alarm) { ::eventfd_write(alarm, 1); }

void Descriptor::free(JNIEnv*, jint fd) { ::close(fd); }

}  // namespace zygote::os
