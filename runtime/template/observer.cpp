#include "runtime/template/observer.h"

#include <algorithm>
#include <filesystem>

#include "Readings_jni.h"
#include "base/environment.h"
#include "base/text.h"
#include "runtime/image/file_reads.h"

namespace zygote {
namespace {

using internal::Readings;

bool is_among(const std::string& path, const std::vector<FileStamp>& files) {
  const FileStamp file = FileStamp{.path = path}.now();
  return file.inode != 0 && std::ranges::any_of(files, [&file](const FileStamp& each) {
           return each.device == file.device && each.inode == file.inode;
         });
}

bool is_at_or_below(const std::filesystem::path& path, const std::filesystem::path& top) {
  const std::filesystem::path relative = path.lexically_normal().lexically_relative(top.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

Observer::Observer(JNIEnv* env, const TemplateSpec& spec) : env_(env), spec_(spec) {
  if (const auto* warm = std::get_if<WarmTemplate>(&spec.kind)) {
    Readings::setCommand(env, platform_string(env, join(warm->command, " ")).get(),
                         platform_string(env, TemplateContext::instance().class_path_of(warm->program())).get());
  }
  Readings::start(env);
  field_reads_.emplace(
      env,
      std::vector<RedirectedFieldReads::Field>{{"java/io/UnixFileSystem", "userDir", "Ljava/lang/String;"},
                                               {"sun/nio/fs/UnixFileSystem", "defaultDirectory", "[B"},
                                               {"java/lang/ProcessBuilder", "environment", "Ljava/util/Map;"}},
      "zygote/internal/Readings");
}

// A file that the second round reads again is not kept in a static field, so another can take its place. The classes
// get their own code back after that round, because that discards what the JIT has made of them.
void Observer::after_round(uint32_t number) {
  if (number > 1) return;
  const std::vector<FileStamp> files = take_recent_file_reads();
  (number == 0 ? relative_paths_until_first_round_ : relative_paths_of_second_round_) = take_relative_paths();
  if (number == 0) return;
  field_reads_.reset();
  for (const std::string& word : std::get<WarmTemplate>(spec_.kind).program().arguments) {
    arguments_.push_back({word, is_among(word, files)});
  }
}

// A path within an input does not count, unless only the first round has used it.
bool Observer::has_read_relative_path() const {
  std::set<std::string> paths = take_relative_paths();
  paths.insert(relative_paths_until_first_round_.begin(), relative_paths_until_first_round_.end());
  paths.insert(relative_paths_of_second_round_.begin(), relative_paths_of_second_round_.end());
  return !std::ranges::all_of(paths, [this](const std::string& path) {
    return relative_paths_of_second_round_.contains(path) &&
           std::ranges::any_of(arguments_, [&path](const WarmUpArgument& argument) {
             return argument.is_input && is_at_or_below(path, argument.text);
           });
  });
}

Warmth Observer::finish() {
  field_reads_.reset();
  Readings::stop(env_);
  Warmth warmth{.has_listed_properties = Readings::hasListedProperties(env_)};
  for (const std::string& name : jni::to_strings(env_, Readings::variableNames(env_).get())) {
    warmth.variables.push_back({name, variable(name.c_str())});
  }
  if (Readings::hasListedVariables(env_)) {
    const std::vector<std::string_view> entries = all_variables();
    warmth.whole_environment.emplace(entries.begin(), entries.end());
  }
  for (const std::string& entry : jni::to_strings(env_, Readings::propertiesRead(env_).get())) {
    const size_t equals = entry.find('=');
    Reading& read = warmth.properties.emplace_back(Reading{.name = entry.substr(0, equals)});
    if (equals != std::string::npos) read.value = entry.substr(equals + 1);
  }
  if (Readings::hasUsedDirectory(env_) || has_read_relative_path()) warmth.directory = std::filesystem::current_path();
  if (spec_.is<WarmTemplate>() && spec_.trust == Trust::kSameOptions) warmth.arguments = arguments_;
  return warmth;
}

}  // namespace zygote
