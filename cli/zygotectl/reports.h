#pragma once

// These functions format what zygotectl prints, as tables for people or as one line of JSON for programs.

#include <span>
#include <string>

#include "cli/zjava/history.h"
#include "cli/zjava/inventory.h"
#include "protocol/messages.h"

namespace zygote {

enum class Format { kTable, kJson };

std::string report_status(const StatusReply& status, Format format);
std::string report_apps(const PsReply& apps, Format format);
std::string report_images(std::span<const ListedImage> images, std::span<const Fallback> fallbacks, Format format);
std::string report_image(const Image& image, const std::optional<std::string>& why_unfit);

}  // namespace zygote
