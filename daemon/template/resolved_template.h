#pragma once

#include <string>
#include <vector>

#include "daemon/config/config.h"
#include "daemon/template/cached_image.h"
#include "protocol/template/boot_messages.h"

namespace zygote {

// A configuration's template, with its JDK found and its wildcards expanded. Each boot resolves it again.
struct ResolvedTemplate {
  TemplateSpec spec;
  std::vector<std::string> later_class_path;  // the entries that each child appends
  std::vector<FileStamp> inputs;              // the template adds those that it reads itself
  std::vector<std::string> missing_entries;   // of the class path
  std::optional<CachedImage> cache;           // set if the configuration has one
  std::shared_ptr<VerifiedImage> checkpoint;  // set if each app is restored from one
  std::optional<Warmth> warmth;               // The template sets this too.

  // Returns the image from which the template is restored, or null if it must boot.
  [[nodiscard]] const VerifiedImage* image() const { return cache ? cache->found.get() : nullptr; }
};

// Throws Error for a configuration that cannot be forked. It may sleep, as FileStamp::take() does.
ResolvedTemplate resolve_template(const Config& config);

}  // namespace zygote
