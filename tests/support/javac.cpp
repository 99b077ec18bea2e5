#include "tests/support/javac.h"

#include <filesystem>

#include "base/text.h"
#include "tests/support/command.h"
#include "tests/support/jdk.h"

namespace zygote::testing {

std::string printing_class(const std::string& name, const std::string& expression) {
  return concat("public class ", name, " { public static void main(String[] a) throws Exception { System.out.println(",
                expression, "); } }");
}

// A case that runs on each JDK compiles the same sources each time, so the classes are kept.
std::string compile(const TempDir& folder, const std::string& name, const std::map<std::string, std::string>& sources) {
  static std::map<std::map<std::string, std::string>, TempDir> compiled;
  const auto [entry, is_new] = compiled.try_emplace(sources);
  const std::string& classes = entry->second.path();
  Arguments arguments{
      default_jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "--release", "17", "-d", classes};
  for (const auto& [file, text] : sources) arguments.push_back(folder.write(concat(name, ".src/", file), text));
  if (is_new) output_of({.argv = arguments});
  using enum std::filesystem::copy_options;
  std::filesystem::copy(classes, folder.make_folder(name), recursive | overwrite_existing);
  return folder / name;
}

std::string pack(const std::string& classes, const std::string& jar, const std::string& manifest) {
  const TempDir scratch;
  output_of(
      {.argv = {default_jdk().tool("jar"), "-c0fm", jar, scratch.write("manifest", manifest), "-C", classes, "."}});
  return jar;
}

}  // namespace zygote::testing
