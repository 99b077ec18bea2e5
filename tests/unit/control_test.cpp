// The files that a template is built from.

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "base/file_stamp.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

TEST_CASE("a stamp sees a rewrite that keeps the size and the modification time, and a file that appears") {
  const TempDir folder;
  const FileStamp absent = FileStamp::take(folder / "jar");
  const std::array<timespec, 2> long_ago{{{.tv_sec = 1000}, {.tv_sec = 1000}}};
  const auto write = [&](const std::string& contents) {
    REQUIRE(::utimensat(AT_FDCWD, folder.write("jar", contents).c_str(), long_ago.data(), 0) == 0);
  };
  write("one");
  CHECK_FALSE(absent.is_current());
  const FileStamp stamp = FileStamp::take(folder / "jar");
  CHECK(stamp.is_current());
  write("two");
  CHECK_FALSE(stamp.is_current());
}

}  // namespace
}  // namespace zygote::testing
