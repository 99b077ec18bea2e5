#pragma once

// zygotectl's commands for zygote-init. Each throws Error.

#include <string>
#include <vector>

#include "cli/zygotectl/client_options.h"

namespace zygote {

void getprop(const ClientOptions& options, const std::vector<std::string>& operands);
void setprop(const ClientOptions& options, const std::vector<std::string>& operands);
void control_service(const ClientOptions& options, const std::vector<std::string>& operands);
void print_log(const ClientOptions& options, const std::vector<std::string>& operands);
void print_metrics(const ClientOptions& options, const std::vector<std::string>& operands);

}  // namespace zygote
