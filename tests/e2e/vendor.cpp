// The native half of Vendor.java.

#include <jni.h>
#include <sys/mman.h>

#include <cstring>

namespace {

constexpr size_t kPoolBytes = 1U << 20U;

void* make_used_pool() {
  return std::memset(mmap(nullptr, kPoolBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1,
                     kPoolBytes);
}

void* pool = nullptr;

}  // namespace

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* /*vm*/, void* /*reserved*/) {
  pool = make_used_pool();
  return JNI_VERSION_10;
}

// Like an allocator, this counts on anonymous memory being zero once it has been dropped.
extern "C" JNIEXPORT jint JNICALL Java_Vendor_answer(JNIEnv* /*env*/, jclass /*type*/) {
  madvise(pool, kPoolBytes, MADV_DONTNEED);
  return 42 + static_cast<const char*>(pool)[kPoolBytes / 2];
}
