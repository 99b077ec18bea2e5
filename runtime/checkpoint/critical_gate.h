#pragma once

#include <jni.h>

// While a thread is in a JNI critical region, as it is for most of a call to zlib, the garbage collector waits for it.
// If such a thread were suspended, the next collection would wait for ever. So native code enters these regions through
// a gate, which a checkpoint closes before it suspends any thread.

namespace zygote {

// Call this before the app starts.
void install_critical_gate(JNIEnv* env);
void remove_critical_gate(JNIEnv* env);

// Makes all other threads wait at the gate. Returns false if one is still inside after some seconds.
bool close_critical_gate();
void open_critical_gate();

}  // namespace zygote
