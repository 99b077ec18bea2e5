#include "cli/service/service_image.h"

#include <unistd.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/builder.h"
#include "cli/zjava/headroom.h"
#include "cli/zjava/image_call.h"
#include "cli/zjava/launcher_start.h"
#include "cli/zjava/usage.h"
#include "protocol/image/loader.h"
#include "protocol/image/read_ahead.h"

namespace zygote {
namespace {

// A service that has run for a year without a restart still needs its image.
const ZjavaSettings& cache_limits() {
  static const ZjavaSettings kLimits{.idle_seconds = UINT32_MAX, .max_cache_mib = 1024};
  return kLimits;
}

// One of the two images that a service can have: the warm one, or the exact one.
class OwnImage {
 public:
  // Throws Error, giving the reason, if only plain java can run the command.
  OwnImage(const Service& service, std::optional<WarmUp> warm_up) : service_(service) {
    const Jdk jdk = jdk_of_tool(find_real_tool(service.command()));
    jdk.require_supported();
    const std::vector<std::string>& words = service.order.words;
    JavaCommand parsed = parse_java_command(jdk, words);
    if (warm_up && !parsed.agents.empty()) throw Error("an agent must start before any of the program's code");
    check_start_is_silent(jdk, parsed.vm_options);
    check_room_for_image();
    adopt_launcher_library_path(jdk, words);
    app_.notices = parsed.notices;
    app_.agents = parsed.agents;
    for (const std::string_view entry : all_variables()) app_.environment.emplace_back(entry);
    DividedCommand divided = divide_command(jdk, std::move(parsed), std::move(warm_up));
    requested_ = std::move(divided.requested);
    key_ = template_keys(requested_).front();
    app_.program = std::move(divided.program);
    app_.program.shown_command_line = {jdk.java()};
    app_.program.shown_command_line.insert(app_.program.shown_command_line.end(), words.begin(), words.end());
  }

  [[nodiscard]] BuildJob job() const { return {cache_, cache_limits(), requested_, key_, BootLimit::kNone}; }

  // Throws Error, giving the reason, if the image is missing or does not fit.
  [[nodiscard]] VerifiedImage find() const {
    VerifiedImage verified = cache_.find(key_.name, requested_.conditions, ImageCache::Proof::kContents);
    check_call_is_warm(verified.image.tables.summary, app_);
    return verified;
  }

  // Throws Error if the restore fails early. If it fails later, plain java runs.
  [[noreturn]] void restore(bool must_restore) {
    if (must_restore && !fits()) build_now(job());
    VerifiedImage verified = find();
    // Plain java cannot record the classes of the program's own class loaders, so the first restored run does that.
    if (count_start() == 1 && !requested_.warm_up) app_.profile = profile_path(key_.profile);
    prepare_reading(verified.image);
    divide_class_path(app_, requested_.jars);
    WayOut way_out{.message = "zygote: the image could not be restored\n"};
    if (!must_restore) way_out = {.program = requested_.jdk.java(), .arguments = app_.program.shown_command_line};
    service_.log(requested_.warm_up ? "starts from its warm image" : "starts from its image");
    app_.spent_descriptor = service_.order.log;
    restore_image(std::move(verified), app_, way_out);
  }

  // Returns the argument of the agent that records this run's profile, or nothing if there is no place for one.
  [[nodiscard]] std::optional<std::string> prepare_to_record() const {
    const std::optional<ImagePlace> place = cache_.own_place(key_.name);
    if (!place || !can_record()) return std::nullopt;
    // The count of hits begins anew, so that the first start from the next image records too.
    Usage usage;
    usage.count_call();
    usage.write(*place);
    try {
      return concat(service_.order.learn_seconds, ',', profile_path(key_.profile));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

 private:
  [[nodiscard]] bool fits() const {
    try {
      static_cast<void>(find());
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  [[nodiscard]] uint64_t count_start() const {
    const std::optional<ImagePlace> place = cache_.own_place(key_.name);
    if (!place) return 0;
    Usage usage = Usage::read(*place);
    usage.count_hit(app_.program.target);
    usage.write(*place);
    return usage.hits;
  }

  const Service& service_;
  ImageCache cache_;
  RequestedTemplate requested_;
  TemplateKey key_;
  RestoredApp app_;
};

std::optional<OwnImage> try_own_image(const Service& service, const std::optional<WarmUp>& warm_up) {
  try {
    return std::optional<OwnImage>(std::in_place, service, warm_up);
  } catch (const Error&) {
    return std::nullopt;  // The service's start has logged the reason.
  }
}

bool build_and_log(const Service& service, const OwnImage& image, std::string_view kind) {
  try {
    const bool is_new = build_if_due(image.job());
    const ImagePlace place = image.find().image.place();
    if (is_new) {
      service.log(concat("its ", kind, " is ready for the next start"));
    } else if (service.order.task == ServiceOrder::Task::kLearn) {
      note_needed_pages(place);
    }
    return true;
  } catch (const Error& error) {
    service.log(concat("gets no ", kind, ": ", error.what()));
    return false;
  }
}

}  // namespace

void run_from_own_image(const Service& service) {
  const bool must_restore = variable("ZYGOTE_REQUIRE_FORK") == "1";
  try {
    if (service.settings.warm_up) OwnImage(service, service.settings.warm_up).restore(must_restore);
  } catch (const Error& error) {
    if (must_restore) throw;
    service.log(concat("starts without its warm-up: ", error.what()));
  }
  std::optional<OwnImage> exact;
  try {
    exact.emplace(service, std::nullopt).restore(must_restore);
  } catch (const Error& error) {
    if (must_restore) throw;
    service.log(concat("runs plain java: ", error.what()));
  }
  exec_real_tool(service.command(), exact ? exact->prepare_to_record() : std::nullopt);
}

bool build_own_image(const Service& service) {
  const std::optional<WarmUp>& warm_up = service.settings.warm_up;
  const std::optional<OwnImage> warm = warm_up ? try_own_image(service, warm_up) : std::nullopt;
  if (warm && build_and_log(service, *warm, "warm image")) return true;
  const std::optional<OwnImage> exact = try_own_image(service, std::nullopt);
  return (!exact || build_and_log(service, *exact, "image")) && !warm;
}

}  // namespace zygote
