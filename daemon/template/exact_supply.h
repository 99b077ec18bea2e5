#pragma once

#include <memory>
#include <optional>
#include <string>

#include "daemon/template/template_keeper.h"

namespace zygote {

// Keeps an exact template for the requests that differ from what the preload list or the warm-up has read. It boots
// that template when the first such request comes.
class ExactSupply {
 public:
  // `changed` is called when a waiting request should ask again.
  ExactSupply(TemplateHost& host, const TemplateKeeper& warm, Callback changed);

  // These are as in TemplateSupply.
  void seek();
  [[nodiscard]] std::shared_ptr<Template> template_for(Moment arrival) const;
  [[nodiscard]] std::optional<std::string> failure_for(Moment arrival) const;

  // Call this when the warm template has been replaced, since its configuration may have been.
  void drop() { keeper_.reset(); }

 private:
  TemplateHost& host_;
  const TemplateKeeper& warm_;
  Callback changed_;
  std::optional<TemplateKeeper> keeper_;
};

}  // namespace zygote
