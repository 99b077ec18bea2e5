#include "protocol/profile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace zygote {
namespace {

constexpr std::string_view kProfileHeading = "# zygote profile ";
constexpr size_t kMaxProfileClasses = 100'000;
constexpr off_t kMaxListMegabytes = 32;
constexpr size_t kMostLoaders = 48;
constexpr std::ptrdiff_t kMostLoadersOfFamily = 3;

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::none_of(text, [](char byte) { return static_cast<unsigned char>(byte) <= ' '; });
}

bool is_class_name(std::string_view name) {
  return is_word(name) && name.find('/') == std::string_view::npos && !name.starts_with('#');
}

bool is_call_site(std::string_view site) {
  const std::vector<std::string> words = split(site, ' ');
  return words.size() > 1 && std::ranges::all_of(words, is_word);
}

// Splits at LF, CRLF or CR. Android reads its preload list with Java's readLine(), which does the same.
std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string& piece : split(text, '\n')) {
    if (piece.ends_with('\r')) piece.pop_back();
    std::ranges::move(split(piece, '\r'), std::back_inserter(lines));
  }
  return lines;
}

[[noreturn]] void reject_long_list(const std::string& path) {
  throw Error(concat(path, " is too long: a list may have ", kMaxProfileClasses, " classes in ", kMaxListMegabytes,
                     " MB at most"));
}

// Opening a FIFO would wait for a writer, and a device may have no end.
std::string read_list_file(const std::string& path) {
  const UniqueFd file = open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  struct stat status {};
  check(::fstat(file.get(), &status), concat("cannot examine ", path));
  if (path == "/dev/null") return {};
  if (!S_ISREG(status.st_mode)) throw Error(concat(path, " is not a regular file"));
  if (status.st_size > kMaxListMegabytes << 20U) reject_long_list(path);
  return read_to_end(file.get());
}

// Removes the first word from the line, and returns it.
std::string take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trim(line.substr(word.size()));
  return std::string(word);
}

// The parse functions throw an Error that lacks the file and the line.
int parse_format(std::string_view first_line) {
  if (!first_line.starts_with(kProfileHeading)) return 1;
  const std::string_view number = trim(first_line.substr(kProfileHeading.size()));
  if (number != "1" && number != "2") throw Error("this profile's format is from a later release of zygote");
  return number == "1" ? 1 : 2;
}

std::vector<ProfiledClass>& last_section(ProfileContents& profile) {
  return profile.loaders.empty() ? profile.classes : profile.loaders.back().classes;
}

void parse_directive(std::string_view line, ProfileContents& profile) {
  std::vector<ProfiledLoader>& loaders = profile.loaders;
  const std::string directive = take_word(line);
  const std::string_view rest = line;
  const std::string first = take_word(line);
  const std::optional<int64_t> time = parse_integer<int64_t>(first);
  if (directive == "/loader" && !first.empty() && line.empty()) {
    loaders.push_back({.key = first});
  } else if (directive == "/jar" && !loaders.empty() && time && line.starts_with('/')) {
    loaders.back().jars.emplace(line, *time);
  } else if (directive == "/searched" && !loaders.empty() && rest.starts_with('/')) {
    loaders.back().searched_jars.emplace(rest);
  } else if (directive == "/import" && !loaders.empty() && is_class_name(first) && is_word(line)) {
    loaders.back().imports.emplace(first, line);
  } else if (directive == "/site" && !last_section(profile).empty() && !line.empty()) {
    std::string site = first;
    while (!line.empty()) site += concat(' ', take_word(line));
    last_section(profile).back().call_sites.insert(std::move(site));
  } else {
    throw Error(concat("this \"", printable(directive.substr(0, 200)), "\" line is malformed"));
  }
}

void parse_class(std::string_view line, int format, ProfileContents& profile) {
  const std::string_view whole = line;
  ProfiledClass parsed{.name = take_word(line)};
  if (!profile.loaders.empty()) parsed.digest = take_word(line);
  while (format > 1 && line.substr(0, line.find_first_of(" \t")).find('(') != std::string_view::npos) {
    parsed.methods.insert(take_word(line));
  }
  if (!is_class_name(parsed.name) || !line.empty()) {
    throw Error(concat('"', printable(whole.substr(0, 200)),
                       "\" is not a class name; write one on each line, such as java.util.Map$Entry"));
  }
  last_section(profile).push_back(std::move(parsed));
}

ProfileContents parse_profile(const std::string& path, std::string_view text) {
  ProfileContents profile;
  size_t number = 0;
  size_t classes = 0;
  int format = 1;
  for (const std::string& untrimmed : split_lines(without_byte_order_mark(text))) {
    const std::string_view line = trim(untrimmed);
    try {
      if (++number == 1) format = parse_format(line);
      if (format > 1 && line.starts_with('/')) {
        parse_directive(line, profile);
      } else if (!line.empty() && !line.starts_with('#')) {
        parse_class(line, format, profile);
        ++classes;
      }
    } catch (const Error& error) {
      throw Error(concat(path, ':', number, ": ", error.what()));
    }
    if (classes > kMaxProfileClasses) reject_long_list(path);
  }
  return profile;
}

void print_classes(const std::vector<ProfiledClass>& classes, std::string& text) {
  for (const ProfiledClass& each : classes) {
    text += concat(each.name, each.digest.empty() ? "" : " ", each.digest, each.methods.empty() ? "" : " ",
                   each.listed_methods(), '\n');
    for (const std::string& site : each.call_sites) text += concat("/site ", site, '\n');
  }
}

void write_profile(const std::string& path, const ProfileContents& profile) {
  std::string text = concat(kProfileHeading, "2\n");
  print_classes(profile.classes, text);
  for (const ProfiledLoader& loader : profile.loaders) {
    text += concat("/loader ", loader.key, '\n');
    for (const auto& [jar, time] : loader.jars) text += concat("/jar ", time, ' ', jar, '\n');
    for (const std::string& jar : loader.searched_jars) text += concat("/searched ", jar, '\n');
    for (const auto& [name, key] : loader.imports) text += concat("/import ", name, ' ', key, '\n');
    print_classes(loader.classes, text);
  }
  if (std::ssize(text) <= kMaxListMegabytes << 20U && is_within_file_size_limit(text.size())) {
    replace_file(path, text, 0644);
  }
}

// Names that would not survive rereading are left out. `room` is the number of classes that may still be added.
void merge_classes(std::vector<ProfiledClass>& classes, const std::vector<ProfiledClass>& more, size_t& room) {
  std::unordered_map<std::string, size_t> places;
  for (size_t place = 0; place < classes.size(); ++place) places.emplace(classes[place].name, place);
  for (const ProfiledClass& each : more) {
    if (!is_class_name(each.name) || (room == 0 && !places.contains(each.name))) continue;
    const auto [place, is_new] = places.try_emplace(each.name, classes.size());
    if (is_new) {
      classes.push_back({.name = each.name});
      --room;
    }
    classes[place->second].digest = each.digest;
    std::set<std::string>& methods = classes[place->second].methods;
    std::ranges::copy_if(each.methods, std::inserter(methods, methods.end()), is_word);
    std::set<std::string>& sites = classes[place->second].call_sites;
    std::ranges::copy_if(each.call_sites, std::inserter(sites, sites.end()), is_call_site);
  }
}

bool has_changed_jar(const ProfiledLoader& loader) {
  return std::ranges::any_of(loader.jars, [](const auto& jar) { return time_of_jar(jar.first) != jar.second; });
}

// The oldest loader gives way to a new one.
ProfiledLoader& add_loader(std::vector<ProfiledLoader>& loaders, const std::string& key) {
  const auto is_of_family = [family = key.substr(0, key.find('/') + 1)](const ProfiledLoader& loader) {
    return loader.key.starts_with(family);
  };
  if (std::ranges::count_if(loaders, is_of_family) >= kMostLoadersOfFamily) {
    loaders.erase(std::ranges::find_if(loaders, is_of_family));
  } else if (loaders.size() >= kMostLoaders) {
    loaders.erase(loaders.begin());
  }
  return loaders.emplace_back(ProfiledLoader{.key = key});
}

void merge_loader(std::vector<ProfiledLoader>& loaders, const ProfiledLoader& more, size_t& room) {
  const auto is_plain = [](const std::string& path) { return printable(path) == trim(path); };
  const auto has_plain_path = [&](const auto& jar) { return is_plain(jar.first); };
  if (!is_word(more.key) || !std::ranges::all_of(more.jars, has_plain_path)) return;
  const auto known = std::ranges::find(loaders, more.key, &ProfiledLoader::key);
  ProfiledLoader& loader = known != loaders.end() ? *known : add_loader(loaders, more.key);
  if (has_changed_jar(loader)) loader = {.key = more.key};
  loader.jars.insert(more.jars.begin(), more.jars.end());
  std::set<std::string>& searched = loader.searched_jars;
  std::ranges::copy_if(more.searched_jars, std::inserter(searched, searched.end()), is_plain);
  std::erase_if(searched, [&](const std::string& jar) { return loader.jars.contains(jar) || time_of_jar(jar) == 0; });
  for (const auto& [name, key] : more.imports) {
    if (is_class_name(name) && is_word(key)) loader.imports[name] = key;
  }
  merge_classes(loader.classes, more.classes, room);
}

}  // namespace

std::string ProfiledClass::listed_methods() const { return join(std::vector(methods.begin(), methods.end()), " "); }

ProfileContents read_profile(const std::string& path) { return parse_profile(path, read_list_file(path)); }

std::vector<std::string> read_class_list(const std::string& path) {
  std::vector<std::string> names;
  for (ProfiledClass& each : read_profile(path).classes) names.push_back(std::move(each.name));
  return names;
}

// After a power cut, the blocks of a new file that had not reached the disk read as zeros.
ProfileContents read_learned_profile(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) return {};
  const std::string text = read_list_file(path);
  const size_t zero = text.find('\0');
  if (zero == 0 || (zero != std::string::npos && text.starts_with(kProfileHeading))) return {};
  return parse_profile(path, text);
}

void add_to_profile(const std::string& path, const ProfileContents& run) {
  const ProfileContents before = read_learned_profile(path);
  ProfileContents profile = before;
  size_t room = kMaxProfileClasses - profile.classes.size();
  for (const ProfiledLoader& loader : profile.loaders) room -= loader.classes.size();
  merge_classes(profile.classes, run.classes, room);
  for (const ProfiledLoader& loader : run.loaders) merge_loader(profile.loaders, loader, room);
  if (profile != before) write_profile(path, profile);
}

void forget_changed_loaders(const std::string& path) {
  ProfileContents profile = read_profile(path);
  if (std::erase_if(profile.loaders, has_changed_jar) > 0) write_profile(path, profile);
}

int64_t time_of_jar(const std::string& path) {
  struct stat status {};
  // Some builds give all their files the time 0.
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? std::max<int64_t>(status.st_mtime, 1) : 0;
}

}  // namespace zygote
