#pragma once

#include <list>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>

#include "init/supervisor/supervisor.h"
#include "init/system/property_policy.h"
#include "init/system/socket_directory.h"

namespace zygote::init {

// Serves the property socket. No client can make init wait, or use up its descriptors.
class PropertyServer {
 public:
  // For users that the policy does not trust.
  static constexpr int kMaxConnectionsPerUser = 128;
  static constexpr int kMaxConnections = 512;

  PropertyServer(boost::asio::io_context& io, const std::string& socket_directory, PropertyPolicy policy,
                 Properties& properties, Supervisor& supervisor);

  [[nodiscard]] const std::string& path() const { return socket_.path(); }

 private:
  struct Client;
  using ClientPtr = std::shared_ptr<Client>;

  void accept();
  void admit(boost::asio::local::stream_protocol::socket socket);
  void read(const ClientPtr& client);
  void serve(const ClientPtr& client, const Words& request);
  void on_property(const std::string& name, const std::string& value);
  static void reply(const ClientPtr& client, const Words& fields);

  BoundSocket socket_;
  boost::asio::local::stream_protocol::acceptor acceptor_;
  boost::asio::steady_timer accept_pause_;
  PropertyPolicy policy_;
  Properties& properties_;
  Supervisor& supervisor_;
  std::list<std::weak_ptr<Client>> clients_;  // each is owned by its pending read or write
};

}  // namespace zygote::init
