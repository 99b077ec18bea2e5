// The native half of Troubles.java.

#include <jni.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <thread>

extern "C" JNIEXPORT void JNICALL Java_Troubles_leaveNativeTrouble(JNIEnv* /*env*/, jclass /*type*/, jboolean thread,
                                                                   jboolean mutex, jboolean mapping) {
  static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  if (mutex == JNI_TRUE) pthread_mutex_lock(&recursive);
  if (mapping == JNI_TRUE) (void)mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (thread == JNI_TRUE) {
    std::thread([] {
      for (;;) pause();
    }).detach();
  }
}
