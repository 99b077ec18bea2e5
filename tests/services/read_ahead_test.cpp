// A service reads its image page by page while it starts, and in the usual way after that.

#include "protocol/image/read_ahead.h"

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "tests/services/service_rig.h"
#include "tests/support/page_cache.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr uintmax_t kSizeOfEmptyList = 40;

// The kernel shows MADV_RANDOM as the flag "rr".
bool reads_narrowly(pid_t app) { return read_file(concat("/proc/", app, "/smaps")).find(" rr ") != std::string::npos; }

void make_checkpoint(const ServiceRig& rig) {
  Probe app({.argv = {program("zjava"), "-XX:CRaCCheckpointTo=saved", "-Xmx48m", "-jar", "probe.jar"},
             .env = {{"PATH", default_jdk().home + "/bin"}},
             .cwd = rig.files.path()});
  output_of({.argv = {program("zygotectl"), "checkpoint", app.ask("pid")}});
  app.client().wait();
}

TEST_CASE("a service that has started notes the pages that it needed, and lets the kernel read as usual") {
  const ServiceRig rig;
  const Command command = rig.java({"-jar", "probe.jar"});
  REQUIRE(run(command).ok());
  rig.await_log("probe: its image is ready");
  make_checkpoint(rig);

  Probe from_image(without_fallback(command));
  const pid_t first = from_image.pid();
  CHECK(reads_narrowly(first));
  Probe from_checkpoint(without_fallback(rig.java({"-XX:CRaCRestoreFrom=saved"})));
  const pid_t second = from_checkpoint.pid();
  CHECK(reads_narrowly(second));

  REQUIRE(wait_until([&] { return !reads_narrowly(first) && !reads_narrowly(second); }));
  CHECK(from_image.ask("origin") == "image");
  CHECK(from_checkpoint.ask("origin") == "checkpoint");
  if (is_on_disk(rig.files.path())) {
    CHECK(std::filesystem::file_size(rig.files / "saved/checkpoint.reads") > kSizeOfEmptyList);
  }
}

TEST_CASE("only what a start has read is noted, even after a start that was cut short or a long run") {
  const ServiceRig rig;
  if (!is_on_disk(rig.files.path())) return skip("needs a temporary folder on a disk");
  make_checkpoint(rig);
  const std::string path = rig.files / "saved/checkpoint.image";
  const auto start = [&] {
    Image image = Image::open(path);
    prepare_reading(image);
    return NarrowReading::of(image);
  };
  REQUIRE(start());
  REQUIRE(start());
  note_needed_pages(Image::open(path).place());

  const size_t whole = read_file(path).size();
  REQUIRE(cached_bytes(path) > whole / 2);
  REQUIRE(start());
  CHECK(cached_bytes(path) < whole / 2);
}

}  // namespace
}  // namespace zygote::testing
