#pragma once

// Chooses the jars of a class path that a template may hold. The choice affects only speed: an app builds its class
// path as java does, and uses what the template holds only where the two agree. See OpenedJars.java.

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace zygote {

struct HeldJar {
  std::string path;             // canonical
  std::string url;              // as a manifest spells it, or empty if that is the URL of `path`
  std::optional<size_t> entry;  // its index in the class path, unless a manifest names it
};

struct ClassPathJars {
  std::vector<HeldJar> jars;  // in the order in which the class loader searches them
  std::string main_class;     // from the manifest-only jar, if there is one
};

// Returns the jars before the first entry that is no jar.
ClassPathJars jars_at_start(std::span<const std::string> class_path);

// Passes over folders and missing entries. If the first jar holds only a manifest, the jars in its Class-Path take its
// place. Build tools and IDEs write such a jar for each run, to keep the command line short.
ClassPathJars jars_among_folders(std::span<const std::string> class_path);

// Returns the VM option that tells a template the jars' URLs, or nothing if their paths imply them.
std::optional<std::string> option_with_urls(std::span<const HeldJar> jars);

}  // namespace zygote
