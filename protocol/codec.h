#pragma once

#include <string>
#include <string_view>

#include "protocol/messages.h"

namespace zygote {

// Decoding throws Error naming the key at fault. A request may have no unknown key, since it could be a limit that
// would go unenforced; a reply may.
std::string encode(const Request& request);
std::string encode(const Reply& reply);
Request decode_request(std::string_view payload);
Reply decode_reply(std::string_view payload);

}  // namespace zygote
