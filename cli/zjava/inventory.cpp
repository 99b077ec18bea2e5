#include "cli/zjava/inventory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <map>
#include <set>
#include <thread>
#include <tuple>

#include "base/files.h"
#include "base/paths.h"
#include "base/process/memory_map.h"
#include "base/process/process_tree.h"
#include "base/process/procfs.h"
#include "base/text.h"
#include "cli/zjava/folders.h"
#include "cli/zjava/usage.h"

namespace zygote {
namespace {

// The folder of a build that has ended is kept for this long, so that its log can still be read.
constexpr time_t kKeepSeconds = time_t{24} * 60 * 60;

uint64_t disk_kb(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? static_cast<uint64_t>(status.st_blocks) * S_BLKSIZE / 1024 : 0;
}

std::set<std::string> keys_being_built() {
  std::set<std::string> keys;
  for (const BuildFolder& folder : Folders().all_builds()) {
    if (is_locked(folder.waiting_lock()) || is_locked(folder.working_lock())) {
      keys.emplace(file_name(folder.path()));
    }
  }
  return keys;
}

// An app has its image mapped, even after the file has been replaced. Returns each app's pid and key.
std::map<pid_t, std::string> find_apps(const ImageCache& cache) {
  std::set<std::string, std::less<>> folders;
  for (const std::string& folder : cache.folders()) folders.insert(canonical_path(folder).value_or(folder));
  std::map<pid_t, std::string> apps;
  for (const pid_t pid : numbered_entries("/proc")) {
    if (!file_name(link_target(AT_FDCWD, concat("/proc/", pid, "/exe").c_str())).starts_with("zjava")) continue;
    for (const MemoryRegion& region : parse_memory_map(try_read_file(concat("/proc/", pid, "/maps")).value_or(""))) {
      const std::string_view name = file_name(region.name);
      if (folders.contains(parent_folder(region.name))) apps.try_emplace(pid, name.substr(0, name.find('.')));
    }
  }
  return apps;
}

uint64_t uptime_ms(const ProcessStat& stat) {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  const uint64_t started = stat[ProcessStat::Field::kStartTime] * 1000 / static_cast<uint64_t>(::sysconf(_SC_CLK_TCK));
  return std::max(static_cast<uint64_t>(now.tv_sec) * 1000 + static_cast<uint64_t>(now.tv_nsec) / 1'000'000, started) -
         started;
}

// Removes the image and the files that describe it. The count of calls may stay, so that the key can gain rank.
void remove_files(const ImagePlace& place, bool keeps_usage) {
  for (const std::string& name : folder_entries(place.folder)) {
    const bool is_kept = !name.starts_with(place.key) || (keeps_usage && name.ends_with(Usage::kEnding));
    if (!is_kept) static_cast<void>(std::remove(concat(place.folder, '/', name).c_str()));
  }
}

void remove_build_folder(const BuildFolder& folder) {
  for (const std::string& name : folder_entries(folder.path())) ::unlink(concat(folder.path(), '/', name).c_str());
  ::rmdir(folder.path().c_str());
}

void remove_old_build_folders() {
  const std::set<std::string> busy = keys_being_built();
  for (const BuildFolder& folder : Folders().all_builds()) {
    struct stat status {};
    const bool is_old =
        ::stat(folder.log().c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime > kKeepSeconds;
    if (is_old && !busy.contains(std::string(file_name(folder.path())))) remove_build_folder(folder);
  }
}

// An image that came with no record of its use counts as used when it arrived.
Usage usage_of(const ImagePlace& place) {
  Usage usage = Usage::read(place);
  if (usage.calls == 0) usage.last_call = FileStamp{.path = place.image()}.now().changed_ns;
  return usage;
}

}  // namespace

std::vector<ListedImage> list_images(const ImageCache& cache) {
  std::map<std::string, ListedImage> by_key;
  for (const std::string& key : keys_being_built()) by_key[key].is_being_built = true;
  for (const std::string& folder : cache.folders()) {
    for (const ImagePlace& place : ImagePlace::all_in(folder, ImagePlace::kImageEnding)) {
      try {
        ImageSummary summary = Image::open(place.image()).tables.summary;
        ListedImage& listed = by_key[place.key];
        if (!listed.path.empty()) continue;
        std::tie(listed.path, listed.summary, listed.disk_kb) =
            std::tuple(place.image(), std::move(summary), disk_kb(place.image()));
      } catch (const Error&) {
        continue;  // zjava would not use it either.
      }
    }
  }
  const std::map<pid_t, std::string> apps = find_apps(cache);
  std::multimap<int64_t, ListedImage, std::greater<>> by_last_call;
  for (auto& [key, listed] : by_key) {
    const std::optional<ImagePlace> own = cache.own_place(key);
    const Usage usage = own ? Usage::read(*own) : Usage{};
    listed.key = key;
    listed.hits = usage.hits;
    listed.apps = static_cast<uint64_t>(std::ranges::count(apps, key, &decltype(apps)::value_type::second));
    by_last_call.emplace(usage.last_call, std::move(listed));
  }
  std::vector<ListedImage> images;
  for (auto& [time, listed] : by_last_call) images.push_back(std::move(listed));
  return images;
}

std::vector<AppInfo> list_apps(const ImageCache& cache) {
  std::vector<AppInfo> apps;
  for (const auto& [pid, key] : find_apps(cache)) {
    const std::string folder = concat("/proc/", pid);
    const std::optional<ProcessStat> stat = ProcessStat::read(folder);
    const std::vector<std::string> words = split(try_read_file(folder + "/cmdline").value_or(""), '\0');
    if (!stat || words.size() < 2) continue;
    const MemoryUse memory = memory_use(pid);
    apps.push_back({.pid = pid,
                    .uid = read_user_ids(try_read_file(folder + "/status").value_or("")).real.value_or(0),
                    .name = std::string(file_name(words.front())),
                    .command = {words.begin() + 1, words.end() - 1},
                    .uptime_ms = uptime_ms(*stat),
                    .private_kb = memory.private_kb,
                    .shared_kb = memory.shared_kb});
  }
  return apps;
}

void signal_app(const ImageCache& cache, pid_t pid, int signal) {
  using namespace std::chrono_literals;
  if (!find_apps(cache).contains(pid)) throw Error(concat("zjava has no app with pid ", pid));
  const bool ends_app = signal == SIGTERM || signal == SIGKILL;
  ProcessTree tree(pid);
  if (ends_app) tree.note_members().finish();
  check(::kill(pid, signal), concat("cannot signal ", pid));
  for (auto left = 5000ms; ends_app && left > 0ms; left -= 5ms) {
    if (has_process_ended(pid)) return tree.kill().finish();
    std::this_thread::sleep_for(5ms);
  }
}

void await_builders() {
  for (const BuildFolder& folder : Folders().all_builds()) {
    for (const std::string& lock : {folder.waiting_lock(), folder.working_lock()}) lock_file(lock, LOCK_SH);
  }
}

void confirm_copied_images(const ImageCache& cache) {
  for (const std::string& folder : cache.folders()) {
    for (const ImagePlace& place : ImagePlace::all_in(folder, ImagePlace::kImageEnding)) {
      try {
        // A receipt vouches only for files. Each call still checks the image's conditions against its own.
        const std::vector<Condition> conditions = Image::open(place.image()).tables.conditions;
        static_cast<void>(cache.find(place.key, conditions, ImageCache::Proof::kContents));
      } catch (const Error&) {
        continue;  // Its next call has it rebuilt.
      }
    }
  }
}

void drop_all_images(const ImageCache& cache) {
  const std::vector<BuildFolder> builds = Folders().all_builds();
  std::vector<UniqueFd> tickets;
  for (const BuildFolder& folder : builds) {
    tickets.emplace_back(::open(folder.waiting_lock().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    ::unlink(folder.waiting_lock().c_str());
  }
  for (const UniqueFd& ticket : tickets) TEMP_FAILURE_RETRY(::flock(ticket.get(), LOCK_SH));
  for (const BuildFolder& folder : builds) {
    const UniqueFd no_build_under_way = lock_file(folder.working_lock(), LOCK_EX);
    remove_build_folder(folder);
  }
  if (!cache.own_folder()) return;
  for (const std::string_view ending : {ImagePlace::kImageEnding, Usage::kEnding}) {
    for (const ImagePlace& place : ImagePlace::all_in(*cache.own_folder(), ending)) remove_files(place, false);
  }
}

void trim_cache(const ImageCache& cache, const ZjavaSettings& settings) {
  if (!cache.own_folder()) return;
  const std::set<std::string> busy = keys_being_built();
  std::multimap<std::pair<int, int64_t>, ImagePlace, std::greater<>> best_first;
  for (const std::string_view ending : {Usage::kEnding, ImagePlace::kImageEnding}) {
    for (const ImagePlace& place : ImagePlace::all_in(*cache.own_folder(), ending)) {
      const Usage usage = usage_of(place);
      if (usage.idle_seconds() >= settings.idle_seconds && !busy.contains(place.key)) {
        remove_files(place, false);
      } else if (ending == ImagePlace::kImageEnding) {
        best_first.emplace(std::pair(usage.rank(), usage.last_call), place);
      }
    }
  }
  uint64_t room_kb = uint64_t{settings.max_cache_mib} * 1024;
  for (uint32_t count = 0; const auto& [order, place] : best_first) {
    const uint64_t size_kb = disk_kb(place.image());
    if (count == settings.max_templates || size_kb > room_kb) {
      remove_files(place, true);
    } else {
      ++count;
      room_kb -= size_kb;
    }
  }
  remove_old_build_folders();
}

}  // namespace zygote
