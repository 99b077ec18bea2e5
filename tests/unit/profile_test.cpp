// The format of profiles and preload lists.

#include "protocol/profile.h"

#include <sys/stat.h>
#include <utime.h>

#include "base/files.h"
#include "base/text.h"
#include "tests/support/test.h"

namespace zygote::testing {

TEST_CASE("a profile of format 1 keeps its classes as it grows by others and by hot methods") {
  const TempDir folder;
  const std::string path = folder.write("profile", "# zygote profile 1\nb.B\na.A\n");
  add_to_profile(path, {.classes = {{"b.B"}}});
  CHECK(read_file(path) == "# zygote profile 1\nb.B\na.A\n");
  add_to_profile(path, {.classes = {{"a.A", {"run()V", "has space()V"}}, {"with space"}, {"#hash"}, {"c.C$1"}}});
  add_to_profile(path, {.classes = {{"a.A", {"get(I)I"}}}});
  CHECK(read_file(path) == "# zygote profile 2\nb.B\na.A get(I)I run()V\nc.C$1\n");
  CHECK(read_class_list(path) == Arguments{"b.B", "a.A", "c.C$1"});
}

TEST_CASE("a class list means the same however its lines end") {
  const TempDir folder;
  const std::string end = GENERATE("\n", "\r\n", "\r");
  CHECK(read_class_list(folder.write("list", concat("\xEF\xBB\xBF# list", end, end, "\ta.A ", end, "[B"))) ==
        Arguments{"a.A", "[B"});
  CHECK_THROWS_WITH(read_class_list(folder.write("list", concat("a.A", end, end, "a/B"))), contains("list:3: \"a/B\""));
}

TEST_CASE("a profile keeps a loader until one of its jars changes, or newer ones of its family take its place") {
  const TempDir folder;
  const std::string path = folder / "profile";
  const std::string jar = folder.write("with space.jar", "");
  const auto loader = [&](const std::string& key) {
    return ProfiledLoader{key, {{jar, time_of_jar(jar)}}, {{"java.util.List", "-"}}, {{"a.A", {"run()V"}, "0123"}}};
  };
  add_to_profile(path, {.loaders = {loader("one/1"), loader("two/1"), loader("two/2"), loader("two/3")}});
  add_to_profile(path, {.loaders = {loader("two/4")}});
  forget_changed_loaders(path);
  CHECK(read_profile(path).loaders == std::vector{loader("one/1"), loader("two/2"), loader("two/3"), loader("two/4")});
  CHECK(read_class_list(path).empty());

  const utimbuf long_ago{.modtime = 1000};
  REQUIRE(::utime(jar.c_str(), &long_ago) == 0);
  forget_changed_loaders(path);
  CHECK(read_profile(path).loaders.empty());
}

TEST_CASE("a profile keeps each call site with its class, however the file is saved") {
  const TempDir folder;
  const std::string path =
      folder.write("profile", "\xEF\xBB\xBF# zygote profile 2\r\nMain\r\n\r\n /site\tconcat  (I)V _ \r\n");
  add_to_profile(
      path, {.classes = {{.name = "Main", .call_sites = {"concat (J)V x_", "alone", "two  spaces", "line\nbreak x"}}}});
  CHECK(read_profile(path).classes.at(0).call_sites == std::set<std::string>{"concat (I)V _", "concat (J)V x_"});
  folder.write("profile", "# zygote profile 2\n/site concat (I)V _\n");
  CHECK_THROWS_WITH(read_profile(path), contains(R"(profile:2: this "/site" line is malformed)"));
}

TEST_CASE("a profile keeps a loader whatever becomes of the jars that it only searched") {
  const TempDir folder;
  const std::string path = folder / "profile";
  const std::string jar = folder.write("a.jar", "");
  const std::string searched = folder.write("with space.jar", "");
  const ProfiledLoader loader{.key = "one/1", .jars = {{jar, time_of_jar(jar)}}, .searched_jars = {jar, searched}};
  add_to_profile(path, {.loaders = {loader}});
  REQUIRE(::remove(searched.c_str()) == 0);
  forget_changed_loaders(path);
  CHECK(read_profile(path).loaders.at(0).searched_jars == std::set{searched});
  add_to_profile(path, {.loaders = {loader}});
  CHECK(read_profile(path).loaders.at(0).searched_jars.empty());
}

TEST_CASE("a malformed line of a profile is named") {
  const TempDir folder;
  const std::string line = GENERATE("/jar 1 /a.jar", "/searched /a.jar", "/loader", "/other", "a.A word");
  CHECK_THROWS_WITH(read_profile(folder.write("profile", "# zygote profile 2\n" + line)), contains("profile:2: "));
}

TEST_CASE("a list may have 100000 classes, and a profile stops growing there") {
  const TempDir folder;
  std::string names;
  for (int number = 0; number < 100'000; ++number) names += concat("a.C", number, '\n');
  const std::string full = folder.write("full", names);
  add_to_profile(full, {.classes = {{"one.More"}}});
  CHECK(read_class_list(full).size() == 100'000);
  const std::string longer = folder.write("longer", "# zygote profile 1\n" + names + "one.More\n");
  CHECK_THROWS_WITH(read_class_list(longer), contains("100000 classes"));
  CHECK_THROWS_WITH(read_learned_profile(longer), contains("100000 classes"));
  REQUIRE(::truncate(longer.c_str(), off_t{1} << 30U) == 0);
  CHECK_THROWS_WITH(read_class_list(longer), contains("32 MB"));
}

TEST_CASE("a profile with zeros is learned again, and another kind of file is left alone") {
  const TempDir folder;
  for (const char* start : {"", "# zygote profile 1\na.Old\n"}) {
    const std::string path = folder.write("profile", start + std::string(4096, '\0'));
    CHECK_THROWS_WITH(read_class_list(path), contains("is not a class name"));
    add_to_profile(path, {.classes = {{"a.New"}}});
    CHECK(read_class_list(path) == Arguments{"a.New"});
  }
  const std::string letter = folder.write("letter", "Dear all,\n");
  CHECK_THROWS_WITH(add_to_profile(letter, {.classes = {{"a.New"}}}), contains("letter:1"));
  CHECK(read_file(letter) == "Dear all,\n");
}

TEST_CASE("a FIFO in place of a list is refused without waiting") {
  const TempDir folder;
  REQUIRE(::mkfifo((folder / "list").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(read_class_list(folder / "list"), contains("not a regular file"));
  CHECK_THROWS_WITH(add_to_profile(folder / "list", {.classes = {{"a.A"}}}), contains("not a regular file"));
}

}  // namespace zygote::testing
