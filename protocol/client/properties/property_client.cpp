#include "protocol/client/properties/property_client.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "base/error.h"
#include "base/text.h"
#include "base/unix_socket.h"

namespace zygote {
namespace {

UniqueFd send_property_request(const std::string& path, std::string_view verb, const std::string& name,
                               const std::string& value) {
  const std::string request = property_wire::encode(std::array{std::string(verb), name, value});
  if (request.size() > property_wire::kMaxRequestBytes) {
    throw Error(concat("a property request is limited to ", property_wire::kMaxRequestBytes, " bytes"));
  }
  const std::string action = concat("cannot reach init at ", path);
  UniqueFd socket = try_connect_unix(path);
  if (!socket) throw_errno(action);
  // A request always fits in an empty socket buffer, so one send() is enough. EPIPE means that init has already refused
  // the connection, and its answer is waiting to be read.
  if (TEMP_FAILURE_RETRY(::send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL)) < 0 && errno != EPIPE) {
    throw_errno(action);
  }
  return socket;
}

std::vector<std::string> receive_property_reply(const UniqueFd& socket) {
  // If init refuses a request without reading it, its reply ends with ECONNRESET instead of end-of-file. So any error
  // counts as the end of the reply.
  std::string bytes;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(::read(socket.get(), buffer.data(), buffer.size()))) > 0;) {
    bytes.append(buffer.data(), static_cast<size_t>(size));
  }
  std::vector<std::string> fields = property_wire::decode(bytes);
  if (fields.size() == 2 && fields[0] == property_wire::kError) throw Error(fields[1]);
  if (fields.empty() || fields[0] != property_wire::kOk) throw Error("init closed the connection without an answer");
  fields.erase(fields.begin());
  return fields;
}

bool readable_within(const UniqueFd& socket, std::chrono::milliseconds timeout) {
  using std::chrono::milliseconds;
  const auto start = std::chrono::steady_clock::now();
  for (milliseconds left = timeout; left.count() > 0;
       left = timeout - std::chrono::floor<milliseconds>(std::chrono::steady_clock::now() - start)) {
    pollfd entry{.fd = socket.get(), .events = POLLIN};
    const int ready = ::poll(&entry, 1, static_cast<int>(std::min(left, milliseconds(INT_MAX)).count()));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) throw_errno("cannot wait for init");
  }
  return false;
}

}  // namespace

PropertyClient::PropertyClient(std::string socket_path) : socket_path_(std::move(socket_path)) {}

uid_t PropertyClient::user() const {
  const UniqueFd socket = try_connect_unix(socket_path_);
  if (!socket) throw_errno(concat("cannot reach init at ", socket_path_));
  return peer_credentials(socket.get()).uid;
}

std::string PropertyClient::get(const std::string& name) const {
  const auto results = receive_property_reply(send_property_request(socket_path_, property_wire::kGet, name, ""));
  if (results.size() != 1) throw Error("init's answer holds no value");
  return results[0];
}

void PropertyClient::set(const std::string& name, const std::string& value) const {
  receive_property_reply(send_property_request(socket_path_, property_wire::kSet, name, value));
}

std::map<std::string, std::string> PropertyClient::list() const {
  const auto results = receive_property_reply(send_property_request(socket_path_, property_wire::kList, "", ""));
  std::map<std::string, std::string> properties;
  for (size_t i = 0; i + 1 < results.size(); i += 2) properties.emplace(results[i], results[i + 1]);
  return properties;
}

std::vector<ServiceStatus> PropertyClient::services() const {
  const auto results = receive_property_reply(send_property_request(socket_path_, property_wire::kServices, "", ""));
  std::vector<ServiceStatus> services;
  for (size_t i = 0; i + 2 < results.size(); i += 3) {
    services.push_back({results[i], results[i + 1], parse_integer<int>(results[i + 2]).value_or(0)});
  }
  return services;
}

std::vector<ServiceReport> PropertyClient::reports() const {
  return decode_reports(receive_property_reply(send_property_request(socket_path_, property_wire::kReport, "", "")));
}

bool PropertyClient::wait(const std::string& name, const std::string& value,
                          std::optional<std::chrono::milliseconds> timeout) const {
  const UniqueFd socket = send_property_request(socket_path_, property_wire::kWait, name, value);
  // A short timeout can expire before init has read the request, even though the property already has the value. So
  // after a timeout we check the value once more.
  if (timeout && !readable_within(socket, *timeout)) return property_wire::matches(value, get(name));
  receive_property_reply(socket);
  return true;
}

}  // namespace zygote
