#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "cli/zygotectl/client_options.h"

namespace zygote {

// An app's own account of a failure, which may have several lines.
class AppError : public Error {
 public:
  using Error::Error;
};

// Asks an app for a checkpoint, and waits until that is on the disk and the app has ended. Throws Error.
void request_checkpoint(const ClientOptions& options, const std::vector<std::string>& operands);

}  // namespace zygote
