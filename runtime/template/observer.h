#pragma once

#include <jni.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/template/warmth.h"
#include "runtime/hotspot/field_reads.h"
#include "runtime/template/template_context.h"

namespace zygote {

// Watches what the preload list and the warm-up read. The file hooks of runtime/image/file_reads.h must be in place.
// The functions throw Error or jni::PendingException.
class Observer {
 public:
  Observer(JNIEnv* env, const TemplateSpec& spec);

  void after_round(uint32_t number);
  Warmth finish();

 private:
  [[nodiscard]] bool has_read_relative_path() const;

  JNIEnv* env_;
  const TemplateSpec& spec_;
  std::optional<RedirectedFieldReads> field_reads_;
  std::vector<WarmUpArgument> arguments_;
  std::set<std::string> relative_paths_until_first_round_;
  std::set<std::string> relative_paths_of_second_round_;
};

}  // namespace zygote
