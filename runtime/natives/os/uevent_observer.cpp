#include <linux/netlink.h>
#include <sys/socket.h>

#include <array>

#include "UEventObserver_jni.h"
#include "protocol/unique_fd.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {

jint UEventObserver::subscribe(JNIEnv*) {
  constexpr uint32_t kKernelGroup = 1;  // udev repeats events to group 2
  constexpr int kQueueBytes = 1 << 20;  // plugging in a hub raises dozens at once
  constexpr std::string_view kAction = "cannot listen to uevents";
  UniqueFd socket(
      check(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT), kAction));
  check(::setsockopt(socket.get(), SOL_SOCKET, SO_RCVBUF, &kQueueBytes, sizeof kQueueBytes), kAction);
  const sockaddr_nl address{.nl_family = AF_NETLINK, .nl_groups = kKernelGroup};
  check(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), kAction);
  return socket.release();
}

jni::LocalRef<jobjectArray> UEventObserver::receive(JNIEnv* env, jint fd) {
  std::array<char, 8192> buffer{};
  sockaddr_nl sender{};
  ssize_t size = 0;
  do {
    socklen_t sender_size = sizeof sender;
    size = check(::recvfrom(fd, buffer.data(), buffer.size(), 0, reinterpret_cast<sockaddr*>(&sender), &sender_size),
                 "cannot receive");
  } while (sender.nl_pid != 0);  // Only the kernel has port 0.

  // The first field repeats two of the variables, as ACTION@DEVPATH.
  std::vector<std::string> fields = split({buffer.data(), static_cast<size_t>(size)}, '\0');
  fields.erase(fields.begin());
  std::erase_if(fields, [](const std::string& field) { return field.find('=') == std::string::npos; });
  return jni::to_java_strings(env, fields);
}

}  // namespace zygote::os
