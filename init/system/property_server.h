#pragma once

#include <list>
#include <memory>
#include <string>

#include "base/event/acceptor.h"
#include "init/supervisor/supervisor.h"
#include "init/system/property_policy.h"
#include "init/system/service_logs.h"
#include "init/system/socket_directory.h"

namespace zygote::init {

// Serves the property socket. No client can make init wait, or use up its descriptors.
class PropertyServer {
 public:
  // These limits apply to users that the policy does not trust.
  static constexpr int kMaxConnectionsPerUser = 128;
  static constexpr int kMaxConnections = 512;

  PropertyServer(EventLoop& loop, const std::string& socket_directory, PropertyPolicy policy, Properties& properties,
                 Supervisor& supervisor, const ServiceLogs& logs);
  PropertyServer(const PropertyServer&) = delete;
  PropertyServer& operator=(const PropertyServer&) = delete;
  ~PropertyServer();

  [[nodiscard]] const std::string& path() const { return socket_->path(); }

 private:
  struct Client {
    struct Awaited {
      std::string name;
      std::string value;
    };

    Client(EventLoop& loop, UniqueFd connection);

    UniqueFd socket;
    Watch watch;
    uid_t user;
    std::string bytes;  // the request as received so far, and later the part of the reply that is still unsent
    std::optional<Awaited> awaited;
  };
  using ClientRef = std::list<Client>::iterator;

  void admit(UniqueFd connection);
  void read(ClientRef client);
  void serve(ClientRef client, const Words& request);
  [[nodiscard]] Words report_services() const;
  void on_property(const std::string& name, const std::string& value);
  // These three may destroy the client.
  void reply(ClientRef client, const Words& fields);
  void write(ClientRef client);
  void close(ClientRef client);

  EventLoop& loop_;
  std::unique_ptr<SocketFile> socket_;
  Acceptor acceptor_;
  PropertyPolicy policy_;
  Properties& properties_;
  Supervisor& supervisor_;
  const ServiceLogs& logs_;
  std::list<Client> clients_;
};

}  // namespace zygote::init
