#include "init/system/property_server.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/files.h"
#include "base/process/linger_guard.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "init/supervisor/report.h"
#include "protocol/init/property_wire.h"

namespace zygote::init {

namespace wire = property_wire;

PropertyServer::Client::Client(EventLoop& loop, UniqueFd connection)
    : socket(std::move(connection)), watch(loop, socket.get()), user(peer_credentials(socket.get()).uid) {}

PropertyServer::PropertyServer(EventLoop& loop, const std::string& socket_directory, PropertyPolicy policy,
                               Properties& properties, Supervisor& supervisor, const ServiceLogs& logs)
    : loop_(loop),
      socket_(bind_init_socket(socket_directory,
                               {.name = std::string(wire::kSocketName), .type = SOCK_STREAM, .mode = 0666})),
      acceptor_(loop, socket_->get(), std::bind_front(&PropertyServer::admit, this)),
      policy_(std::move(policy)),
      properties_(properties),
      supervisor_(supervisor),
      logs_(logs) {
  properties.observe([this](const std::string& name, const std::string& value) { on_property(name, value); });
}

PropertyServer::~PropertyServer() {
  while (!clients_.empty()) close(clients_.begin());
}

void PropertyServer::admit(UniqueFd connection) {
  const auto client = clients_.emplace(clients_.end(), loop_, std::move(connection));
  if (!PropertyPolicy::is_trusted(client->user)) {
    const auto own = std::ranges::count(clients_, client->user, &Client::user);
    if (own > kMaxConnectionsPerUser || std::ssize(clients_) > kMaxConnections) {
      return reply(client, {std::string(wire::kError), "init has too many connections"});
    }
  }
  client->watch.on_readable([this, client] { read(client); });
}

void PropertyServer::read(ClientRef client) {
  std::array<char, 512> buffer{};
  const ssize_t size = ::recv(client->socket.get(), buffer.data(), buffer.size(), 0);
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
  // If a client that is waiting for a property sends anything more, that cancels its wait.
  if (size <= 0 || client->awaited) return close(client);
  client->bytes.append(buffer.data(), static_cast<size_t>(size));
  try {
    if (client->bytes.size() > wire::kMaxRequestBytes) {
      throw Error(concat("a request is limited to ", wire::kMaxRequestBytes, " bytes"));
    }
    const Words request = wire::decode(client->bytes);
    if (request.size() >= wire::kRequestFields) serve(client, request);
  } catch (const Error& error) {
    reply(client, {std::string(wire::kError), printable(error.what())});
  }
}

void PropertyServer::serve(ClientRef client, const Words& request) {
  const std::string& verb = request[0];
  const std::string& name = request[1];
  const std::string& value = request[2];
  Words results{std::string(wire::kOk)};
  if (verb != wire::kList && verb != wire::kServices && verb != wire::kReport) check_property_name(name);
  if (verb == wire::kList) {
    for (const auto& property : properties_.all()) results.insert(results.end(), {property.first, property.second});
  } else if (verb == wire::kServices) {
    for (const Service& service : supervisor_.services()) {
      if (service.is_temporary()) continue;
      results.insert(results.end(), {service.spec().name, service.state_name(), concat(service.app_pid())});
    }
  } else if (verb == wire::kReport) {
    std::ranges::move(report_services(), std::back_inserter(results));
  } else if (verb == wire::kGet) {
    results.push_back(properties_.get(name));
  } else if (verb == wire::kSet) {
    policy_.check_set(client->user, name, value);
    supervisor_.set_property(name, value);
  } else if (verb != wire::kWait) {
    throw Error(concat("unknown request \"", verb, '"'));
  } else if (!wire::matches(value, properties_.get(name))) {
    client->awaited = {name, value};
    return;
  }
  reply(client, results);
}

Words PropertyServer::report_services() const {
  const std::string pid_namespace = link_target(AT_FDCWD, "/proc/self/ns/pid");
  std::vector<ServiceReport> reports;
  for (const Service& service : supervisor_.services()) {
    if (service.is_temporary()) continue;
    ServiceReport& report = reports.emplace_back(report_on(service, supervisor_));
    report.pid_namespace = pid_namespace;
    report.log = logs_.path_of(service.spec());
  }
  return encode_reports(reports);
}

void PropertyServer::on_property(const std::string& name, const std::string& value) {
  for (auto next = clients_.begin(); next != clients_.end();) {
    const auto client = next++;
    if (!client->awaited || client->awaited->name != name || !wire::matches(client->awaited->value, value)) continue;
    client->awaited.reset();
    reply(client, {std::string(wire::kOk)});
  }
}

void PropertyServer::reply(ClientRef client, const Words& fields) {
  client->watch.stop_reading();
  client->bytes = wire::encode(fields);
  write(client);
}

void PropertyServer::write(ClientRef client) {
  const ssize_t sent = ::send(client->socket.get(), client->bytes.data(), client->bytes.size(), MSG_NOSIGNAL);
  if (sent < 0 && errno != EAGAIN && errno != EINTR) return close(client);
  if (sent > 0) client->bytes.erase(0, static_cast<size_t>(sent));
  if (client->bytes.empty()) return close(client);
  client->watch.once_writable([this, client] { write(client); });
}

void PropertyServer::close(ClientRef client) {
  const LingerGuard guard;  // closing the socket also closes any descriptors that the client sent
  // A service that was forked a moment ago has a copy of the socket, so close() alone would not end the stream.
  ::shutdown(client->socket.get(), SHUT_RDWR);
  clients_.erase(client);
}

}  // namespace zygote::init
