#include "protocol/image/loader.h"

#include <fcntl.h>
#include <linux/prctl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif
#if defined(__x86_64__)
#include <asm/prctl.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include "base/environment.h"
#include "base/files.h"
#include "base/jdk/machine_limits.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "protocol/image/address_plan.h"
#include "protocol/image/binary.h"
#include "protocol/image/open_files.h"
#include "protocol/image/trampoline.h"

namespace zygote {
namespace {

constexpr uint64_t kAmpleThreads = 1024;
constexpr size_t kEntryStackBytes = size_t{16} << 10U;

class CallList {
 public:
  void add(long number, auto... arguments) {
    calls_.push_back({static_cast<uintptr_t>(number), {to_word(arguments)...}});
  }

  // A 32-bit kernel takes a file offset in units of 4096 bytes, or in a pair of registers that starts at an even one.
  void add_mmap(uint64_t start, uint64_t size, int protection, int flags, int fd, uint64_t offset) {
#if defined(__arm__)
    add(SYS_mmap2, start, size, protection, flags | MAP_FIXED, fd, offset / 4096);
#else
    add(SYS_mmap, start, size, protection, flags | MAP_FIXED, fd, offset);
#endif
  }

  void add_pread(int fd, uint64_t start, uint64_t size, uint64_t offset) {
#if defined(__arm__)
    add(SYS_pread64, fd, start, size, 0, offset, offset >> 32U);
#else
    add(SYS_pread64, fd, start, size, offset);
#endif
  }

  void add_move(uint64_t from, uint64_t size, uint64_t to) {
    add(SYS_mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to);
  }

  [[nodiscard]] std::vector<SystemCall> finish() && {
    calls_.emplace_back();
    return std::move(calls_);
  }

 private:
  static uintptr_t to_word(std::integral auto number) { return static_cast<uintptr_t>(number); }
  static uintptr_t to_word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

  std::vector<SystemCall> calls_;
};

// The mapping that outlives the loader. It holds the trampoline's code in its first page, and then its data.
class HandoverArea {
 public:
  HandoverArea(uint64_t start, size_t size) : used_(static_cast<size_t>(page_size())) {
    void* const wanted = reinterpret_cast<void*>(static_cast<uintptr_t>(start));
    void* const found = ::mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (found == MAP_FAILED) throw_errno("cannot map memory for the loader");
    bytes_ = {static_cast<std::byte*>(found), size};
    if (found == wanted) return;
    ::munmap(found, size);
    throw Error("the kernel did not give the loader the addresses that it asked for");
  }
  HandoverArea(const HandoverArea&) = delete;
  HandoverArea& operator=(const HandoverArea&) = delete;
  ~HandoverArea() { ::munmap(bytes_.data(), bytes_.size()); }

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

  std::byte* allocate(size_t size, size_t alignment = 16) {
    const size_t start = (used_ + alignment - 1) / alignment * alignment;
    if (start + size > bytes_.size()) throw Error("the loader's memory is too small");
    used_ = start + size;
    return bytes_.data() + start;
  }

  template <class T>
  T* copy(std::span<const T> items) {
    return static_cast<T*>(std::memcpy(allocate(items.size_bytes()), items.data(), items.size_bytes()));
  }

  const char* copy(const std::string& text) { return copy(std::span(text.c_str(), text.size() + 1)); }

  // Returns an array for execve().
  const char* const* copy_all(const auto& texts) {
    std::vector<const char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (const auto& text : texts) pointers.push_back(copy(std::string(text)));
    pointers.push_back(nullptr);
    return copy<const char*>(pointers);
  }

  Trampoline* install_trampoline() {
    char* const code = reinterpret_cast<char*>(bytes_.data());
    __builtin___clear_cache(code, std::ranges::copy(trampoline_code(), code).out);
    check(::mprotect(code, static_cast<size_t>(page_size()), PROT_READ | PROT_EXEC), "cannot run the loader's code");
    return reinterpret_cast<Trampoline*>(code);
  }

 private:
  std::span<std::byte> bytes_;
  size_t used_;
};

// The kernel writes to a thread's rseq area, and kills the thread if that area is no longer mapped.
void add_leaving_of_loader(CallList& calls) {
#if __has_include(<sys/rseq.h>)
  if (__rseq_size != 0) {
    calls.add(SYS_rseq, static_cast<char*>(__builtin_thread_pointer()) + __rseq_offset, std::max(32U, __rseq_size),
              int{RSEQ_FLAG_UNREGISTER}, RSEQ_SIG);
  }
#endif
#if defined(__aarch64__)
  // The template ran without pointer authentication, since each process gets new keys. Its return addresses are
  // unsigned.
  if ((::getauxval(AT_HWCAP) & HWCAP_PACA) != 0) {
    calls.add(SYS_prctl, PR_PAC_SET_ENABLED_KEYS, PR_PAC_APIAKEY | PR_PAC_APIBKEY | PR_PAC_APDAKEY | PR_PAC_APDBKEY, 0);
  }
#endif
}

// The old and the new places may overlap, so each mapping first moves to the handover area.
void add_moves_of_kernel_mappings(CallList& calls, const ImageTables& tables, std::span<const AddressRange> present,
                                  HandoverArea& area) {
  std::vector<uintptr_t> stops;
  for (const AddressRange& range : present) {
    std::byte* const stop = area.allocate(static_cast<size_t>(range.size()), static_cast<size_t>(page_size()));
    calls.add_move(range.start, range.size(), stops.emplace_back(reinterpret_cast<uintptr_t>(stop)));
  }
  for (size_t index = 0; index < present.size(); ++index) {
    calls.add_move(stops[index], present[index].size(), tables.kernel_mappings[index].start);
    // Nothing else may get these addresses, since the app unmaps the whole area.
    calls.add_mmap(stops[index], present[index].size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
}

void add_mappings(CallList& calls, const Image& image, OpenFiles& files) {
  using enum ImageMapping::Source;
  struct statvfs disk {};
  const bool forbids_code = ::fstatvfs(image.file.get(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0;
  for (const ImageMapping& mapping : image.tables.mappings) {
    const auto [start, size, protection, flags, advice, source, input, offset] = mapping;
    // The kernel gives huge pages only to anonymous memory.
    const bool needs_copy = (forbids_code && (protection & PROT_EXEC) != 0) || advice == MADV_HUGEPAGE;
    const bool is_copied = source == kCopyOfImage || (source == kImage && needs_copy);
    if (is_copied || source == kZeros) {
      calls.add_mmap(start, size, is_copied ? PROT_READ | PROT_WRITE : protection, flags | MAP_ANONYMOUS, -1, 0);
    } else {
      calls.add_mmap(start, size, protection, flags, source == kImage ? image.file.get() : files.input(input), offset);
    }
    if (advice != 0) calls.add(SYS_madvise, start, size, advice);
    if (!is_copied) continue;
    // Linux reads less than 2 GiB in one call.
    constexpr uint64_t kLongestRead = uint64_t{1} << 30U;
    for (uint64_t done = 0; done < size; done += kLongestRead) {
      calls.add_pread(image.file.get(), start + done, std::min(size - done, kLongestRead), offset + done);
    }
    if (protection != (PROT_READ | PROT_WRITE)) calls.add(SYS_mprotect, start, size, protection);
  }
}

void add_setting_of_thread_pointer([[maybe_unused]] CallList& calls, [[maybe_unused]] uint64_t thread_pointer) {
#if defined(__x86_64__)
  calls.add(SYS_arch_prctl, ARCH_SET_FS, thread_pointer);
#elif defined(__arm__)
  calls.add(__ARM_NR_set_tls, thread_pointer);
#endif
}

const SystemCall* write_way_out(HandoverArea& area, const WayOut& way_out, const sigset_t& blocked_signals) {
  CallList calls;
  if (!way_out.message.empty()) calls.add(SYS_write, STDERR_FILENO, area.copy(way_out.message), way_out.message.size());
  if (!way_out.program.empty()) {
    calls.add(SYS_rt_sigprocmask, SIG_SETMASK, &blocked_signals, 0, NSIG / CHAR_BIT);
    calls.add(SYS_execve, area.copy(way_out.program), area.copy_all(way_out.arguments), area.copy_all(all_variables()));
  }
  calls.add(SYS_exit_group, kClientFailureStatus);
  return area.copy<SystemCall>(std::move(calls).finish());
}

std::string encode_restored_state(const VerifiedImage& verified, std::optional<RestoredApp> app) {
  if (app) app->narrow_reading = NarrowReading::of(verified.image);
  RestoredState state{.app = std::move(app)};
  for (size_t index = 0; index < verified.stamps.size(); ++index) {
    const FileStamp& stamp = verified.stamps[index];
    if (stamp != verified.image.tables.inputs.at(index).stamp) state.new_stamps.push_back(stamp);
  }
  return binary::encode(state);
}

// Returns an upper bound. Pages that the loader does not touch cost nothing.
size_t size_of_handover_area(const ImageTables& tables, size_t payload_bytes, const WayOut& way_out) {
  constexpr size_t kMostCallsForMapping = 6;
  constexpr size_t kOverheadOfText = 32;
  size_t size = (size_t{1} << 20U) + payload_bytes + tables.mappings.size() * kMostCallsForMapping * sizeof(SystemCall);
  for (const std::string& argument : way_out.arguments) size += argument.size() + kOverheadOfText;
  for (const std::string_view entry : all_variables()) size += entry.size() + kOverheadOfText;
  return static_cast<size_t>(size / page_size() * page_size());
}

}  // namespace

void restore_image(VerifiedImage verified, std::optional<RestoredApp> app, const WayOut& way_out,
                   std::string_view working_set) {
  const ImageTables& tables = verified.image.tables;
  const bool becomes_app = app.has_value();
  const bool unblocks_signals = app && app->unblocks_signals;
  const std::string payload = encode_restored_state(verified, std::move(app));
  const std::vector<MemoryRegion> present = parse_memory_map(read_file("/proc/self/maps"));
  const std::vector<AddressRange> kernel_mappings = matching_kernel_mappings(tables, present);
  OpenFiles files(verified);

  const size_t area_size = size_of_handover_area(tables, payload.size() + working_set.size(), way_out);
  const uint64_t area_start = find_free_addresses(tables, present, area_size + page_size());
  HandoverArea area(area_start, area_size);
  auto* const handover = new (area.allocate(sizeof(Handover))) Handover{
      .area = area.bytes(), .becomes_app = becomes_app, .has_room_for_threads = limit_on_threads() >= kAmpleThreads};
  handover->payload = {area.copy(payload), payload.size()};
  handover->working_set = {reinterpret_cast<const WorkingSet::Run*>(area.copy<char>(working_set)),
                           working_set.size() / sizeof(WorkingSet::Run)};
  handover->way_out = write_way_out(area, way_out, handover->blocked_signals);

  CallList calls;
  add_leaving_of_loader(calls);
  for (const AddressRange& range : ranges_to_unmap(tables, present, {area_start, area_start + area_size})) {
    calls.add(SYS_munmap, range.start, range.size());
  }
  add_moves_of_kernel_mappings(calls, tables, kernel_mappings, area);
  add_mappings(calls, verified.image, files);
  // This names the image in /proc/PID/maps, even if all of its pages were copied.
  calls.add_mmap(area_start + area_size, page_size(), PROT_NONE, MAP_PRIVATE, verified.image.file.get(), 0);
  for (const auto& [index, file] : files.inputs()) calls.add(SYS_close, file.get());
  calls.add(SYS_close, verified.image.file.get());
  add_setting_of_thread_pointer(calls, tables.entry.thread_pointer);

  const auto* const script = new (area.allocate(sizeof(TrampolineScript)))
      TrampolineScript{.calls = area.copy<SystemCall>(std::move(calls).finish()),
                       .way_out = handover->way_out,
                       .stack_top = area.allocate(kEntryStackBytes) + kEntryStackBytes,
                       .thread_pointer = static_cast<uintptr_t>(tables.entry.thread_pointer),
                       .entry = static_cast<uintptr_t>(tables.entry.function),
                       .handover = handover};
  Trampoline* const trampoline = area.install_trampoline();
  const sigset_t mask = block_all_signals();
  if (!unblocks_signals) handover->blocked_signals = mask;
  trampoline(script);
  std::abort();
}

RestoredState decode_restored_state(std::string_view payload) { return binary::decode<RestoredState>(payload); }

}  // namespace zygote
