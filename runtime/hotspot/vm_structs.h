#pragma once

// HotSpot exports tables that describe its own data structures, for debuggers. This file uses those tables to read and
// write the structures.

#include <jni.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/fork/frozen/process_survey.h"

namespace zygote {

bool has_field(std::string_view class_name, std::string_view field);

// These throw an Error that names the class or field if the tables lack it. A field may belong to different classes in
// different JDK releases, so field_offset() takes several classes.
size_t field_offset(std::initializer_list<std::string_view> classes, std::string_view field);
size_t size_of_class(std::string_view name);
void* static_field_address(std::string_view class_name, std::string_view field);

template <class T>
T* static_field(std::string_view class_name, std::string_view field) {
  return static_cast<T*>(static_field_address(class_name, field));
}

// One of the JVM's -XX flags whose value is an integer or a Boolean. set() bypasses the JVM's own range check.
// HotSpot assumes that most flags never change, so look at every use of a flag before you set it in a running JVM.
class VmFlag {
 public:
  // Throws Error if this VM has no such flag.
  explicit VmFlag(std::string_view name);

  [[nodiscard]] intptr_t get() const;
  void set(intptr_t value) const;
  // From now on, jcmd, the management beans and each new VmFlag get a copy of the value, which the JVM does not use.
  void keep_showing_current_value() const;

 private:
  void** entry_in_table_ = nullptr;
  void* address_ = nullptr;
  size_t bytes_ = 0;
};

// Gives a flag another value while this object exists.
class TemporaryVmFlag {
 public:
  TemporaryVmFlag(std::string_view name, intptr_t value) : flag_(name), usual_(flag_.get()) { flag_.set(value); }
  TemporaryVmFlag(const TemporaryVmFlag&) = delete;
  TemporaryVmFlag& operator=(const TemporaryVmFlag&) = delete;
  ~TemporaryVmFlag() { flag_.set(usual_); }

 private:
  VmFlag flag_;
  intptr_t usual_;
};

class VmStructs {
 public:
  // Finds the fields in the libjvm that is loaded. Throws an Error that names the field if the tables lack one.
  VmStructs();

  // These read and replace the options and the command that RuntimeMXBean.getInputArguments() and jcmd show.
  [[nodiscard]] std::vector<std::string> vm_options() const;
  void show_vm_options(std::span<const std::string> options) const;
  void show_command(const std::string& command) const;

 private:
  char*** options_;
  int* option_count_;
  char** command_;
};

// Finds out where HotSpot keeps each thread's id. Call this on the thread that `env` belongs to. Throws Error if this
// JVM keeps it in an unknown place.
ProcessSurvey::VmThreads find_vm_threads(JNIEnv* env);

}  // namespace zygote
