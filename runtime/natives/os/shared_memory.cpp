#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "SharedMemory_jni.h"
#include "runtime/natives/os/kernel.h"

namespace zygote::os {

jint SharedMemory::memfd(JNIEnv* env, jstring name) {
  return check(::memfd_create(jni::to_c_string(env, name).c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING),
               "cannot create shared memory");
}

jlong SharedMemory::sizeOf(JNIEnv*, jint fd) {
  struct stat status {};
  check(::fstat(fd, &status), "cannot read the size");
  return status.st_size;
}

void SharedMemory::truncate(JNIEnv*, jint fd, jlong size) {
  check(TEMP_FAILURE_RETRY(::ftruncate(fd, narrow<off_t>(size, "the size", 0))), "cannot set the size");
}

jni::LocalRef<jbyteArray> SharedMemory::readAt(JNIEnv* env, jint fd, jlong position, jint length) {
  const auto start = narrow<off_t>(position, "the position", 0);
  const jlong rest = std::max<jlong>(sizeOf(env, fd) - start, 0);
  std::string bytes(static_cast<size_t>(std::min<jlong>(narrow<jint>(length, "the length", 0), rest)), '\0');
  bytes.resize(
      static_cast<size_t>(check(TEMP_FAILURE_RETRY(::pread(fd, bytes.data(), bytes.size(), start)), "cannot read")));
  return jni::to_java_bytes(env, bytes);
}

void SharedMemory::writeAt(JNIEnv* env, jint fd, jlong position, jbyteArray bytes) {
  const std::string all = jni::to_bytes(env, bytes);
  auto next = narrow<off_t>(position, "the position", 0);
  for (std::string_view rest = all; !rest.empty();) {
    const ssize_t written = check(TEMP_FAILURE_RETRY(::pwrite(fd, rest.data(), rest.size(), next)), "cannot write");
    rest.remove_prefix(static_cast<size_t>(written));
    next += written;
  }
}

void SharedMemory::addSeals(JNIEnv*, jint fd, jint seals) { check(::fcntl(fd, F_ADD_SEALS, seals), "cannot seal"); }

jint SharedMemory::sealsOf(JNIEnv*, jint fd) { return check(::fcntl(fd, F_GET_SEALS), "cannot read the seals"); }

}  // namespace zygote::os
