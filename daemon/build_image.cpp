#include "daemon/build_image.h"

#include <csignal>

#include "base/error.h"
#include "base/event/event_loop.h"
#include "base/files.h"
#include "base/log/log.h"
#include "base/signal_mask.h"
#include "daemon/template/linux_template_host.h"
#include "daemon/template/template_keeper.h"

namespace zygote {

void build_image(Config config) {
  if (config.cache.empty()) throw Error(R"(an image needs a folder: set "cache" in the configuration, or use --cache)");
  config.ignores_image = true;
  log::set_level(config.log_level);
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();

  EventLoop loop;
  LinuxTemplateHost host(loop);
  std::optional<std::string> failure;
  const auto finish = [&](const std::optional<std::string>& reason) {
    failure = reason;
    loop.stop();
  };
  TemplateKeeper keeper(host, std::move(config), {.changed = [] {}, .failed = finish, .saved = finish});
  loop.on_signals({SIGTERM, SIGINT}, [&](int /*signal*/) { finish("interrupted"); });
  unblock_all_signals();
  keeper.start();
  loop.run();
  if (failure) throw Error(*failure);
}

}  // namespace zygote
