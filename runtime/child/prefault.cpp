#include "runtime/child/prefault.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/process/memory_map.h"
#include "base/text.h"
#include "protocol/template/working_set.h"

namespace zygote {
namespace {

constexpr uint64_t kMaxWrittenBytes = uint64_t{64} << 20;  // A waiting spare holds up to this much extra memory.
// How much a run allocates depends on its input. A restored app's caller waits for these pages, and must not pay for
// those that only an earlier run needed.
constexpr uint64_t kMaxNewHeapBytes = uint64_t{4} << 20;
constexpr uint64_t kMaxMappingBytes = uint64_t{1} << 30;
constexpr uint32_t kMaxRunBytes = uint32_t{256} << 10;  // This limits how long one madvise() can delay a request.

struct SavedSet {
  std::string path;
  std::string heading;
  MemoryRange heap;
};

WorkingSet* recorded_set = nullptr;
std::atomic<const SavedSet*> saved_set = nullptr;

WorkingSet* map_working_set(int file, int protection) {
  void* const mapping = mmap(nullptr, sizeof(WorkingSet), protection, MAP_SHARED, file, 0);
  return mapping != MAP_FAILED ? static_cast<WorkingSet*>(mapping) : nullptr;
}

class RunFinder {
 public:
  explicit RunFinder(MemoryRange heap) : heap_(heap) {}

  void add_region(const MemoryRegion& region) {
    if ((region.protection & PROT_READ) == 0 || region.size() > kMaxMappingBytes || region.name == "[vsyscall]") return;
    uint64_t address = region.start;
    const bool is_new_heap = region.name.empty() && address - reinterpret_cast<uintptr_t>(heap_.data()) < heap_.size();
    for (const PageEntry& entry : PageEntry::read(page_map_.get(), region)) {
      if (is_new_heap && entry.is_present()) new_heap_bytes_ += page_;
      if (is_new_heap && new_heap_bytes_ > kMaxNewHeapBytes) return;
      add_page(std::exchange(address, address + page_), entry);
    }
  }

  [[nodiscard]] const std::vector<WorkingSet::Run>& runs() const { return runs_; }

 private:
  // A new child takes a page fault for two kinds of page. fork() does not copy the page tables of mapped files, so the
  // first read of such a page faults. It does copy those of anonymous memory, so there only the first write faults, and
  // the page is then this process's alone.
  void add_page(uint64_t address, const PageEntry& entry) {
    const bool is_wanted_copy = entry.is_exclusive() && written_bytes_ < kMaxWrittenBytes;
    if (!entry.is_present() || (!entry.is_of_file() && !is_wanted_copy)) return;
    const uint32_t was_written = entry.is_of_file() ? 0 : 1;
    written_bytes_ += was_written * page_;
    if (runs_.empty() || runs_.back().address + runs_.back().bytes != address ||
        runs_.back().was_written != was_written || runs_.back().bytes >= kMaxRunBytes) {
      runs_.push_back({address, 0, was_written});
    }
    runs_.back().bytes += page_;
  }

  const UniqueFd page_map_{open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)};
  const uint32_t page_ = static_cast<uint32_t>(sysconf(_SC_PAGESIZE));
  MemoryRange heap_;
  std::vector<WorkingSet::Run> runs_;
  uint64_t new_heap_bytes_ = 0;
  uint64_t written_bytes_ = 0;
};

// We start at the highest address, so that the Java heap comes last. If kMaxWrittenBytes is reached, the pages left out
// are then the heap's, whose faults are the cheapest.
std::vector<WorkingSet::Run> find_runs(MemoryRange heap = {}) {
  try {
    RunFinder finder(heap);
    const std::vector<MemoryRegion> regions = parse_memory_map(read_file("/proc/self/maps"));
    std::for_each(regions.rbegin(), regions.rend(), [&finder](const MemoryRegion& each) { finder.add_region(each); });
    return {finder.runs().begin(), finder.runs().begin() + std::min(std::ssize(finder.runs()), WorkingSet::kMostRuns)};
  } catch (const Error&) {
    return {};
  }
}

// The kernel maps a file's pages in batches, so most of those that are present were never read. A spare has the time to
// map them all, but a restored app's caller is waiting.
void save_working_set(const SavedSet& destination) {
  std::vector<WorkingSet::Run> runs = find_runs(destination.heap);
  std::erase_if(runs, [](const WorkingSet::Run& run) { return run.was_written == 0; });
  const std::string_view bytes(reinterpret_cast<const char*>(runs.data()), std::span(runs).size_bytes());
  const std::string contents = concat(destination.heading, bytes);
  try {
    if (is_within_file_size_limit(contents.size())) replace_file(destination.path, contents);
  } catch (const SystemError&) {
    return;  // The disk is full.
  }
}

}  // namespace

void prepare_to_record_working_set(int file) { recorded_set = map_working_set(file, PROT_READ | PROT_WRITE); }

void prepare_to_save_working_set(std::string path, std::string heading, MemoryRange heap) {
  saved_set = new SavedSet{std::move(path), std::move(heading), heap};
}

void record_working_set() {
  if (const SavedSet* const destination = saved_set.exchange(nullptr)) save_working_set(*destination);
  if (recorded_set == nullptr || recorded_set->is_claimed.exchange(1) != 0) return;
  const std::vector<WorkingSet::Run> runs = find_runs();
  std::ranges::copy(runs, recorded_set->runs.begin());
  recorded_set->run_count = static_cast<uint32_t>(runs.size());
}

void load_working_set(int file, int socket) {
  constexpr uint32_t kBytesBetweenLooks = uint32_t{64} << 10;
  WorkingSet* const set = map_working_set(file, PROT_READ);
  if (set == nullptr) return;
  pollfd request{.fd = socket, .events = POLLIN};
  uint32_t bytes = kBytesBetweenLooks;
  for (const WorkingSet::Run& run : std::span(set->runs).first(std::min<size_t>(set->run_count, set->runs.size()))) {
    if (bytes >= kBytesBetweenLooks && (bytes = 0, poll(&request, 1, 0) != 0)) break;
    bytes += run.bytes;
    run.fault_in();
  }
  munmap(set, sizeof(WorkingSet));
}

}  // namespace zygote
