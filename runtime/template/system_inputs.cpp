#include "runtime/template/system_inputs.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <span>

#include "base/environment.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "runtime/fork/audit.h"
#include "runtime/hotspot/own_blocks.h"

namespace zygote {
namespace {

// Relative folders need no watching, because the C library searches them anew each time.
std::vector<std::string> absolute_folders(const std::optional<std::string>& search_path) {
  std::vector<std::string> folders = split(search_path.value_or(""), ':');
  std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  return folders;
}

// Normalizes the name of a codeset as the C library does. For example, ".UTF-8" becomes ".utf8".
std::string normal_codeset(std::string_view codeset) {
  std::string normal;
  for (const char letter : codeset) {
    if (letter == '.' || std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      normal += static_cast<char>(std::tolower(letter));
    }
  }
  return normal;
}

// The C library tries a name of the form language_TERRITORY.codeset@modifier with and without each of the later parts.
void add_locale_spellings(std::string name, std::set<std::string>& spellings) {
  const auto cut = [&name](char separator) {
    const size_t start = std::min(name.find(separator), name.size());
    std::string part = name.substr(start);
    name.erase(start);
    return part;
  };
  const std::string modifier = cut('@');
  const std::string codeset = cut('.');
  const std::string territory = cut('_');
  for (const std::string& place : {name, name + territory}) {
    for (const std::string& encoding : {std::string(), codeset, normal_codeset(codeset)}) {
      spellings.insert({place + encoding, concat(place, encoding, modifier)});
    }
  }
}

std::set<std::string> locale_spellings() {
  std::set<std::string> spellings;
  for (const std::string_view entry : all_variables()) {
    if (!entry.starts_with("LANG") && !entry.starts_with("LC_")) continue;
    for (const std::string& name : split(entry.substr(entry.find('=') + 1), ':')) {
      if (!name.empty() && name != "C" && name != "POSIX") add_locale_spellings(name, spellings);
    }
  }
  return spellings;
}

void add_locale_files(std::vector<std::string>& files) {
  const std::set<std::string> spellings = locale_spellings();
  if (spellings.empty()) return;
  files.insert(files.end(), {"/usr/lib/locale", "/usr/lib/locale/locale-archive", "/usr/share/locale/locale.alias"});
  for (const std::string& spelling : spellings) {
    // This file holds the translations of the C library's error messages.
    files.push_back(concat("/usr/share/locale/", spelling, "/LC_MESSAGES/libc.mo"));
    for (const std::string& folder : absolute_folders(variable("LOCPATH")))
      files.push_back(concat(folder, '/', spelling));
  }
}

std::set<std::string> paths_of_libraries() {
  std::set<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* found) {
        if (*library->dlpi_name == '/') static_cast<std::set<std::string>*>(found)->emplace(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

// Some builds of the JDK, such as conda's, make the dynamic loader search folders that lie beside the JDK's own.
std::vector<std::string> library_folders_beside(const Jdk& jdk) {
  void* const vm = dlopen(jdk.libjvm().c_str(), RTLD_LAZY | RTLD_NOLOAD);
  Dl_serinfo sizes{};
  if (vm == nullptr || dlinfo(vm, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> space(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(vm, RTLD_DI_SERINFO, space.data());
  std::vector<std::string> folders;
  for (const Dl_serpath& folder : std::span(&space.front().dls_serpath[0], sizes.dls_cnt)) {
    if (!jdk.contains(folder.dls_name)) continue;
    const std::string path = canonical_path(folder.dls_name).value_or(folder.dls_name);
    if (!jdk.contains(path)) folders.push_back(path);
  }
  return folders;
}

}  // namespace

std::vector<std::string> files_sought_at_start(const TemplateSpec& spec) {
  const Jdk jdk{.home = spec.java_home};
  // Folders are listed too, because a folder's stamp changes when a file is added or removed, such as the JVM's class
  // data archive.
  std::vector<std::string> files{jdk.home + "/release", jdk.home + "/lib",   jdk.home + "/lib/modules",
                                 jdk.vm_list(),         jdk.libjvm(),        std::string(parent_folder(jdk.libjvm())),
                                 "/etc/ld.so.cache",    "/etc/ld.so.preload"};
  // glibc stops rereading this file once it finds another root folder, as it does when an image is restored elsewhere.
  if (spec.may_be_saved) files.emplace_back("/etc/nsswitch.conf");
  if (spec.is<JavacTemplate>()) files.push_back(jdk.home + "/conf/security/java.security");
  // Once the dynamic loader has found that a folder is missing, it never looks there again. So we watch each missing
  // folder of the library path, and the subfolder glibc-hwcaps of each one that exists.
  for (const std::string& folder : absolute_folders(spec.library_path)) {
    files.push_back(::access(folder.c_str(), F_OK) == 0 ? folder + "/glibc-hwcaps" : folder);
  }
  add_locale_files(files);
  return files;
}

std::vector<std::string> files_in_use(const TemplateSpec& spec, const Jdk& jdk) {
  std::vector<std::string> files = library_folders_beside(jdk);
  for (const OpenDescriptor& descriptor : open_descriptors()) {
    const bool is_of_kernel = descriptor.target.starts_with("/proc/") || descriptor.target.starts_with("/sys/");
    if (S_ISREG(descriptor.mode) && !is_of_kernel) files.push_back(descriptor.target);
  }
  for (const std::string& mapping : split(read_file("/proc/self/maps"), '\n')) {
    const std::string path = mapping.substr(std::min(mapping.find('/'), mapping.size()));
    // The JDK's own files are left out. Each watched file costs every request a stat(), and the JDK's files change only
    // together with the few that files_sought_at_start() lists.
    if (!path.empty() && !jdk.contains(path) && !path.starts_with("/memfd:")) files.push_back(path);
  }
  for (const std::string& folder : absolute_folders(spec.library_path)) {
    for (const std::string& path : paths_of_libraries()) files.push_back(concat(folder, '/', file_name(path)));
  }
  return files;
}

MappableBlocks find_mappable_blocks(const Jdk& jdk) {
  constexpr auto kOfSystem =
      std::to_array<std::string_view>({"ld-linux*", "libc.so*", "libdl.so*", "libgcc_s.so*", "libm.so*", "libnss_*",
                                       "libpthread.so*", "librt.so*", "libstdc++.so*", "libz.so*"});
  const bool has_foreign_library = std::ranges::any_of(paths_of_libraries(), [&](const std::string& path) {
    const auto matches = [&path](std::string_view pattern) { return matches_pattern(pattern, file_name(path)); };
    return !jdk.contains(path) && std::ranges::none_of(kOfSystem, matches);
  });
  return has_foreign_library ? MappableBlocks(blocks_of_vm(kMappableBlockBytes)) : std::nullopt;
}

}  // namespace zygote
