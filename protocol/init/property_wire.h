#pragma once

// This is the wire format of init's property socket. A connection carries one request and one reply, and each is a
// sequence of NUL-terminated fields. docs/init.md lists the requests.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zygote::property_wire {

inline constexpr const char* kSocketVariable = "ZYGOTE_PROPERTY_SOCKET";
inline constexpr std::string_view kSocketName = "property_service";

// A request is always a verb, a name and a value. The fields that the verb does not use are empty.
inline constexpr size_t kRequestFields = 3;
inline constexpr size_t kMaxRequestBytes = 8192;
inline constexpr std::string_view kGet = "get";
inline constexpr std::string_view kSet = "set";
inline constexpr std::string_view kList = "list";
inline constexpr std::string_view kServices = "services";
inline constexpr std::string_view kReport = "report";
inline constexpr std::string_view kWait = "wait";

// A reply is kOk and the results, or kError and a message.
inline constexpr std::string_view kOk = "ok";
inline constexpr std::string_view kError = "error";

// Returns whether a value is the awaited one. "*" matches anything but an empty string.
inline bool matches(std::string_view awaited, std::string_view value) {
  return awaited == "*" ? !value.empty() : awaited == value;
}

// Throws Error if a field holds a NUL.
std::string encode(std::span<const std::string> fields);

// Returns the complete fields. Any bytes after the last NUL are ignored.
std::vector<std::string> decode(std::string_view bytes);

// Returns the folder in which this user's init keeps its sockets by default.
std::string default_socket_directory();

// Returns $ZYGOTE_PROPERTY_SOCKET, or else the socket of this user's own init if there is one, or else the socket of
// the system's init.
std::string find_socket();

}  // namespace zygote::property_wire
