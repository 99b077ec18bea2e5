#include "runtime/child/process_title.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/process/procfs.h"

extern "C" void* __curbrk;  // NOLINT(*-reserved-identifier,*-identifier-naming,cert-dcl*): glibc's own name

namespace zygote {
namespace {

prctl_mm_map memory_layout;
bool is_title_shown = false;

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// The program break must stay where it is. PR_SET_MM_MAP sets it along with the command line, and so would undo a move
// that another thread's malloc had just made. A restored process has its loader's break, which is elsewhere. glibc
// keeps a copy of the break. With that copy at the top of the address space, sbrk() always fails, and malloc maps its
// memory instead.
void pin_program_break() { __curbrk = reinterpret_cast<void*>(UINTPTR_MAX); }

// A 64-bit kernel expects its own layout of prctl_mm_map even from a 32-bit process. In that layout the pointer `auxv`
// has 64 bits, which moves the last two fields. So a 32-bit process tries again with the wider layout.
bool set_memory_layout() {
  const bool is_shown = prctl(PR_SET_MM, PR_SET_MM_MAP, &memory_layout, sizeof memory_layout, 0) == 0;
  if (is_shown || sizeof(void*) == 8) return is_shown;
  struct {
    std::array<std::byte, offsetof(prctl_mm_map, auxv)> addresses{};
    uint64_t auxv = 0;
    uint32_t auxv_size = 0;
    uint32_t exe_fd = memory_layout.exe_fd;
  } wide;
  std::memcpy(wide.addresses.data(), &memory_layout, wide.addresses.size());
  return prctl(PR_SET_MM, PR_SET_MM_MAP, &wide, sizeof wide, 0) == 0;
}

}  // namespace

void prepare_process_title() {
  using enum ProcessStat::Field;
  const ProcessStat stat = ProcessStat::read("/proc/self").value();
  memory_layout = {.start_code = stat[kCodeStart],
                   .end_code = stat[kCodeEnd],
                   .start_data = stat[kDataStart],
                   .end_data = stat[kDataEnd],
                   .start_brk = stat[kHeapStart],
                   .brk = address_of(sbrk(0)),
                   .start_stack = stat[kStackStart],
                   .exe_fd = ~0U};
  pin_program_break();
}

void adopt_command_line(std::span<const std::string> arguments, std::span<const std::string> environment) {
  std::string text;
  for (const std::string& argument : arguments) text.append(argument.c_str(), argument.size() + 1);
  const size_t arguments_size = text.size();
  for (const std::string& variable : environment) text.append(variable.c_str(), variable.size() + 1);

  // These are never freed, like the arguments and environment that execve() gives a process. The kernel shows them only
  // if they are in anonymous memory, which malloc's is not after a restore.
  void* const memory = mmap(nullptr, text.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw_errno("command line");
  auto* const block = static_cast<char*>(memory);
  text.copy(block, text.size());
  auto& variables = *new std::vector<char*>;
  for (size_t at = arguments_size; at < text.size(); at = text.find('\0', at) + 1) variables.push_back(block + at);
  variables.push_back(nullptr);
  environ = variables.data();

  memory_layout.arg_start = address_of(block);
  memory_layout.arg_end = memory_layout.env_start = memory_layout.arg_start + arguments_size;
  memory_layout.env_end = memory_layout.arg_start + text.size();
  is_title_shown = set_memory_layout();
}

bool has_own_process_title() { return is_title_shown; }

void set_process_name(std::string_view name) {
  // The kernel keeps only 15 bytes. Long dotted names differ at their ends, so like Android we keep the end.
  constexpr size_t kLongest = 15;
  if (name.size() > kLongest && name.find('.') != std::string_view::npos) name.remove_prefix(name.size() - kLongest);
  const UniqueFd file(::open("/proc/self/comm", O_WRONLY | O_CLOEXEC));
  if (file) write_all(file.get(), name);
}

}  // namespace zygote
