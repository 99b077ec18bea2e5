#include "cli/zygotectl/daemon_commands.h"

#include <filesystem>

#include "base/files.h"
#include "base/paths.h"
#include "base/process/settings.h"
#include "base/text.h"
#include "cli/zjava/inventory.h"
#include "cli/zjava/real_java.h"
#include "protocol/codec.h"
#include "protocol/profile.h"

namespace zygote {
namespace {

void print(std::string_view text) { write_all(STDOUT_FILENO, text); }

int parse_signal(std::string_view name) {
  if (const std::optional<int> number = parse_integer<int>(name)) return *number;
  if (const std::optional<int> named = signal_named(name)) return *named;
  throw Error(concat("there is no signal ", name));
}

}  // namespace

void show_events(const ClientOptions& options) {
  Connection daemon = options.connect();
  daemon.call<OkReply>(EventsRequest{});
  for (;;) print(encode(Reply(daemon.expect<EventReply>())) + '\n');
}

void show_status(const ClientOptions& options) {
  if (!options.socket().empty())
    return print(report_status(options.connect().call<StatusReply>(StatusRequest{}), options.format()));
  const ImageCache cache;
  trim_cache(cache, load_zjava_settings());
  const std::vector<ListedImage> images = list_images(cache);
  if (images.empty() && !options.json)
    print(concat("zjava has no images. To ask a daemon, use ", socket_advice(), ".\n"));
  print(report_images(images, recent_fallbacks(Folders()), options.format()));
}

void show_apps(const ClientOptions& options) {
  const PsReply apps =
      options.socket().empty() ? PsReply{list_apps(ImageCache())} : options.connect().call<PsReply>(PsRequest{});
  print(report_apps(apps, options.format()));
}

void kill_app(const ClientOptions& options, const std::vector<std::string>& operands) {
  const std::string& pid = operands.front();
  const std::optional<int> number = parse_integer<int>(pid);
  if (!number) throw Error(concat('"', pid, "\" is not a pid; zygotectl ps lists them"));
  const KillRequest request{*number, parse_signal(options.signal)};
  if (!options.socket().empty()) return (void)options.connect().call<OkReply>(request);
  signal_app(ImageCache(), request.pid, request.signal);
}

void reload(const ClientOptions& options) { options.connect().call<OkReply>(ReloadRequest{}); }

void stop(const ClientOptions& options) {
  if (options.all && (options.named_socket || !options.socket_directory.empty()))
    throw Error("stop takes --socket for one daemon or --all for zjava's images, not both");
  if (options.all) return drop_all_images(ImageCache());
  if (options.socket().empty()) throw Error(concat("stop needs ", socket_advice(), ", or --all for zjava's images"));
  Connection daemon = options.connect();
  daemon.call<OkReply>(StopRequest{});
  read_to_end(daemon.socket());
}

void record(const ClientOptions& options, const std::vector<std::string>& java_arguments) {
  if (options.profile.empty()) throw Error("record needs --output FILE");
  // The recorder must not disturb the program, so it reports no failure. We therefore check beforehand that it can
  // write the file.
  const std::string profile = std::filesystem::absolute(options.profile);
  check(::access(std::string(parent_folder(profile)).c_str(), W_OK), concat("cannot write ", profile));
  if (::access(profile.c_str(), F_OK) == 0) read_class_list(profile);
  exec_real_tool({"java", java_arguments}, profile);
}

}  // namespace zygote
