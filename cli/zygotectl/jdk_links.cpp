#include "cli/zygotectl/jdk_links.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <random>

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/jdk.h"
#include "base/jdk/linked_jdk.h"
#include "base/paths.h"
#include "base/safe_folder.h"
#include "base/text.h"
#include "cli/zjava/folders.h"

namespace zygote {
namespace {

constexpr std::string_view kAdviceOnFolder = "set XDG_DATA_HOME or ZYGOTE_DIR to a private folder";

void require_safe_folder(const std::string& path, bool is_ancestor) {
  struct stat status {};
  check(::lstat(path.c_str(), &status), concat("cannot examine ", path));
  if (!S_ISDIR(status.st_mode)) throw Error(concat(path, " is not a folder"));
  if (can_others_change(status, is_ancestor)) {
    throw Error(concat("another user can change ", path, ", and so could replace your java; make it private, or ",
                       kAdviceOnFolder));
  }
}

std::string make_safe_folder(std::string path) {
  make_private_folder(path);
  require_safe_folder(path, false);
  return path;
}

// Many scripts forget to quote JAVA_HOME, so the name keeps only harmless characters.
std::string folder_name_for(std::string_view home) {
  constexpr size_t kLongestLabel = 40;
  constexpr size_t kDigestDigits = 12;
  std::string label(file_name(home.substr(0, home.find_last_not_of('/') + 1)).substr(0, kLongestLabel));
  std::ranges::replace_if(
      label, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '-');
  return concat(label, '-', digest_of(home).substr(0, kDigestDigits));
}

}  // namespace

JdkLinks::JdkLinks() {
  const std::optional<std::string> spelled = writable_data_folder("jdks");
  if (!spelled) throw Error(concat("you have no folder of your own that can hold the links; ", kAdviceOnFolder));
  const std::optional<std::string> canonical = canonical_path(*spelled);
  if (!canonical) throw_errno(concat("cannot use ", *spelled));
  folder_ = *canonical;
  for (std::string each = folder_; each != "/"; each = std::string(parent_folder(each))) {
    require_safe_folder(each, each != folder_);
  }
  const std::string zjava = installed_file("bin/zjava");
  check(::access(zjava.c_str(), X_OK), concat("cannot run ", zjava));
  set_link(link_to_zjava(), zjava);
}

std::string JdkLinks::make_bin_folder() const {
  if (folder_.find(':') != std::string::npos) throw Error(concat("PATH cannot hold ", folder_, ", which has a colon"));
  std::string bin = make_safe_folder(folder_ + "/bin");
  set_link(bin + "/java", link_to_zjava());
  // A script may look for javac to learn whether there is a compiler.
  const auto has_tool = [](const std::string& place) { return examine_tool(place).has_value(); };
  if (std::ranges::any_of(places_of_tool("javac"), has_tool)) set_link(bin + "/javac", link_to_zjava());
  return bin;
}

std::string JdkLinks::make_jdk(const std::string& home) const {
  std::string jdk = make_safe_folder(concat(folder_, '/', folder_name_for(home)));
  const std::string bin = make_safe_folder(jdk + "/bin");
  // This comes first, because without it bin/java would take the JDK on PATH.
  set_link(concat(bin, '/', kLinkToRealJdk), home);
  mirror(home + "/bin", bin, true);
  mirror(home, jdk, false);
  return jdk;
}

// rename() replaces a link in one step, so a program that uses it never finds it missing.
void JdkLinks::set_link(const std::string& path, const std::string& target) const {
  if (link_target(AT_FDCWD, path.c_str()) == target) return;
  const std::string draft = concat(folder_, "/draft-", std::random_device()());
  check(::symlink(target.c_str(), draft.c_str()), concat("cannot create ", path));
  if (std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  ::unlink(draft.c_str());
  throw SystemError(concat("cannot create ", path), error);
}

void JdkLinks::mirror(const std::string& real, const std::string& folder, bool is_bin) const {
  const std::string kept = is_bin ? kLinkToRealJdk : "bin";
  const std::vector<std::string> names = folder_entries(real);
  for (const std::string& name : names) {
    const bool is_ours = is_bin && (name == "java" || name == "javac");
    if (name != kept) set_link(concat(folder, '/', name), is_ours ? link_to_zjava() : concat(real, '/', name));
  }
  for (const std::string& name : folder_entries(folder)) {
    if (name != kept && std::ranges::count(names, name) == 0) ::unlink(concat(folder, '/', name).c_str());
  }
}

}  // namespace zygote
