// An app gives back the pages that it no longer needs.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/process/memory_map.h"
#include "base/text.h"
#include "runtime/memory/pages.h"
#include "tests/e2e/fixtures.h"
#include "tests/support/page_cache.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr std::array kCollectors{"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC"};

// Counts the pages of which the process has its own copy, in all its memory or only in its compiled code.
uint64_t own_kb(const std::string& pid, int protection) {
  const UniqueFd page_map = open_file(concat("/proc/", pid, "/pagemap"), O_RDONLY);
  uint64_t bytes = 0;
  for (const MemoryRegion& region : parse_memory_map(read_file(concat("/proc/", pid, "/maps")))) {
    if ((region.protection & protection) != protection) continue;
    for (const PageEntry& entry : PageEntry::read(page_map.get(), region)) {
      if (entry.is_present() && !entry.is_of_file() && entry.is_exclusive()) bytes += page_size();
    }
  }
  return bytes / 1024;
}

void order(Process& app, const std::string& line) {
  app.write(line + '\n');
  REQUIRE(app.read_line() == line);
}

}  // namespace

TEST_CASE("an idle app gives back its garbage, and what a full collection has made it copy", "[arm]") {
  const std::vector<Jdk>& jdks = jdks_under_test();
  for (size_t index = 0; index < std::max(jdks.size(), kCollectors.size()); ++index) {
    const TempDir folder;
    const Arguments options{"--", kCollectors.at(index % kCollectors.size()), "-Xmx128m", "-Xmn48m"};
    const Arguments profile{"--profile", folder.write("profile", "Hoarder\n")};
    const Daemon daemon(jdks[index % jdks.size()], with_fixtures(profile + options));

    Process app(daemon.spawn("Hoarder"));
    const std::string pid = app.read_line();

    const uint64_t at_start = own_kb(pid, PROT_WRITE);
    const uint64_t code = own_kb(pid, PROT_WRITE | PROT_EXEC);
    const auto has_given_back = [&] { return own_kb(pid, PROT_WRITE) < at_start + 8000; };
    order(app, "litter");
    order(app, "collect");
    CHECK(wait_until(has_given_back));
    // The other collectors move the template's objects, whose addresses are in the code. Later JDKs patch what runs.
    if (index == 0 && jdks.front().release == 17)
      CHECK(wait_until([&] { return own_kb(pid, PROT_WRITE | PROT_EXEC) < code + 300; }));
    order(app, "litter");
  }
}

TEST_CASE("an idle app collects only once it has done so by itself") {
  const Daemon daemon(jdks_under_test().front(), with_fixtures({"--", "-XX:+UseSerialGC", "-Xmx128m", "-Xmn48m"}));
  Process app(daemon.spawn("Hoarder"));
  const std::string pid = app.read_line();
  const uint64_t at_start = own_kb(pid, PROT_WRITE);

  order(app, "await-round");
  CHECK(app.read_line() == "collections: 0");
  order(app, "litter");
  CHECK(wait_until([&] { return own_kb(pid, PROT_WRITE) < at_start + 8000; }));
}

TEST_CASE("a page is compared with its file only if that needs no read from the disk") {
  constexpr size_t kSize = size_t{256} << 10U;
  const TempDir folder;
  if (!is_on_disk(folder.path())) return skip("needs a temporary folder on a disk");
  const std::string path = folder.write("image", std::string(kSize, 'a'));
  const UniqueFd file = open_file(path, O_RDONLY);
  void* const start = ::mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE, file.get(), 0);
  REQUIRE(start != MAP_FAILED);
  const MemoryRange range(static_cast<std::byte*>(start), kSize);
  std::ranges::fill(range, std::byte{'a'});
  FileViews views;
  add_file_views(std::array{range}, views);

  ::fdatasync(file.get());
  ::posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
  REQUIRE(cached_bytes(path) == 0);
  CHECK(PageDropper(views).drop_unchanged(range) == 0);
  CHECK(cached_bytes(path) == 0);

  REQUIRE(read_file(path).size() == kSize);
  CHECK(PageDropper(views).drop_unchanged(range) == kSize / page_size());
  ::munmap(start, kSize);
}

TEST_CASE("giving pages back loses no write of a Java thread or of native code", "[arm]") {
  const Jdk jdk = EACH_JDK();
  const char* const collector = GENERATE(from_range(kCollectors));
  const std::string boot_classes = installed_file("lib/zygote/boot-classes.jar");
  const Arguments java{jdk.tool("java"), collector, "-Xmx64m", "--enable-native-access=ALL-UNNAMED",
                       "-Xbootclasspath/a:" + boot_classes};
  CHECK(output_of({.argv = java + with_fixtures({"Scribblers", fixture_file("libsaver_rig.so"), "150"})}) ==
        "dropped some: true, lost: 0\n");
}

}  // namespace zygote::testing
