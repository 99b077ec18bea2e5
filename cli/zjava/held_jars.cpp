#include "cli/zjava/held_jars.h"

#include <algorithm>
#include <utility>

#include "base/jdk/class_path.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/zjava/jar.h"

namespace zygote {
namespace {

constexpr std::string_view kScheme = "file:";

// Escapes a path as the class loader does when it makes a URL of it.
std::string escaped(std::string_view path) {
  constexpr std::string_view kReserved = "=;?#<>%\"{}|\\^[]`";
  std::string text;
  for (const char character : path) {
    const auto byte = static_cast<unsigned char>(character);
    const bool is_plain = byte > ' ' && byte <= '~' && kReserved.find(character) == std::string_view::npos;
    text += is_plain ? std::string(1, character) : '%' + hex_byte(character);
  }
  return text;
}

// Returns nothing if an escape is malformed, or stands for a byte that no path has.
std::optional<std::string> unescaped(std::string_view text) {
  std::string path;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '%';
    const std::optional<unsigned char> byte =
        is_escape ? parse_integer<unsigned char>(text.substr(at + 1, 2), 16) : static_cast<unsigned char>(text[at]);
    if (byte.value_or(0) == 0) return std::nullopt;
    path += static_cast<char>(byte.value_or(0));
    if (is_escape) at += 2;
  }
  return path;
}

// java.net.URL removes "." and ".." from a relative URL without looking at the files.
std::string without_dots(std::string_view path) {
  std::vector<std::string> parts;
  for (std::string& part : split(path, '/')) {
    if (part == ".." && parts.size() > 1) {
      parts.pop_back();
    } else if (part != ".") {
      parts.push_back(std::move(part));
    }
  }
  return join(parts, "/");
}

// Returns the path part of the URL that a word of a Class-Path stands for, or nothing if the word is unusual.
std::optional<std::string> resolve_reference(std::string_view word, std::string_view jar) {
  if (word.starts_with(kScheme)) word.remove_prefix(kScheme.size());
  if (word.starts_with("///")) word.remove_prefix(2);
  if (word.starts_with("//") || word.find_first_of(":?#\t\f") != std::string_view::npos) return std::nullopt;
  if (word.starts_with('/')) return std::string(word);
  return without_dots(concat(escaped(jar.substr(0, jar.size() - file_name(jar).size())), word));
}

class JarCollector {
 public:
  // These two return false if the template can hold no further jar.
  bool add_entry(const std::string& entry, size_t index) {
    const std::optional<std::string> path = resolver_.resolve(entry);
    if (!path) return true;
    const bool is_first = !std::exchange(has_seen_jar_, true);
    if (const std::optional<LaunchAttributes> manifest = is_first ? read_manifest_only_jar(*path) : std::nullopt) {
      found_.main_class = manifest->main_class;
      return std::ranges::all_of(split(manifest->class_path, ' '),
                                 [&](const std::string& word) { return word.empty() || add_reference(word, *path); });
    }
    return add({.path = *path, .entry = index});
  }

  bool add_reference(std::string_view word, std::string_view jar) {
    const std::optional<std::string> spelling = resolve_reference(word, jar);
    const std::optional<std::string> file = spelling ? unescaped(*spelling) : std::nullopt;
    if (!spelling || !file) return false;
    const std::optional<std::string> path = resolver_.resolve(*file);
    return !path || add({.path = *path, .url = *spelling == escaped(*path) ? "" : concat(kScheme, *spelling)});
  }

  ClassPathJars finish() && { return std::move(found_); }

 private:
  // The daemon splits its class path at colons, so it could not be given a jar whose canonical path has one.
  bool add(HeldJar jar) {
    if (jar.path.find(':') != std::string::npos) return false;
    found_.jars.push_back(std::move(jar));
    return true;
  }

  JarResolver resolver_;
  ClassPathJars found_;
  bool has_seen_jar_ = false;
};

}  // namespace

ClassPathJars jars_at_start(std::span<const std::string> class_path) {
  ClassPathJars found;
  for (std::string& path : leading_jars(class_path)) {
    found.jars.push_back({.path = std::move(path), .entry = found.jars.size()});
  }
  return found;
}

ClassPathJars jars_among_folders(std::span<const std::string> class_path) {
  JarCollector collector;
  for (size_t index = 0; index < class_path.size(); ++index) {
    if (!collector.add_entry(class_path[index], index)) break;
  }
  return std::move(collector).finish();
}

// SystemClassPath.java reads this property.
std::optional<std::string> option_with_urls(std::span<const HeldJar> jars) {
  std::string urls;
  for (const HeldJar& jar : jars) urls += jar.url + ' ';
  if (trim(urls).empty()) return std::nullopt;
  return "-Dzygote.classPathUrls=" + urls;
}

}  // namespace zygote
