// spawn SOCKET CLASS: runs the class with our stdout, and prints how it ended.

#include <array>
#include <iostream>

#include "protocol/client/connection.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    zygote::Connection daemon = zygote::Connection::open(argv[1]);
    daemon.send(zygote::SpawnRequest{.program = {.target = argv[2]}, .descriptors = {1}}, std::array{1});
    daemon.expect<zygote::StartedReply>();
    const auto end = daemon.expect<zygote::ExitedReply>();
    std::cout << "status " << end.status.value_or(-1) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
