#include "runtime/image/redirect.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <span>
#include <vector>

#include "base/error.h"
#include "base/process/memory_map.h"

namespace zygote {
namespace {

std::vector<dl_phdr_info> loaded_libraries() {
  std::vector<dl_phdr_info> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* list) {
        static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*library);
        return 0;
      },
      &libraries);
  return libraries;
}

// The dynamic loader makes the whole pages of the RELRO segment read-only once it has filled them in.
void protect_relocated_data(const dl_phdr_info& library, int protection) {
  const auto page = static_cast<uintptr_t>(page_size());
  for (const ElfW(Phdr) & header : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (header.p_type != PT_GNU_RELRO) continue;
    const uintptr_t start = (library.dlpi_addr + header.p_vaddr) / page * page;
    const uintptr_t end = (library.dlpi_addr + header.p_vaddr + header.p_memsz) / page * page;
    check(mprotect(reinterpret_cast<void*>(start), end - start, protection), "cannot change a library's data");
  }
}

size_t redirect_in(const dl_phdr_info& library, const std::map<void*, void*>& replacements) {
  size_t count = 0;
  protect_relocated_data(library, PROT_READ | PROT_WRITE);
  for (const ElfW(Phdr) & header : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_W) == 0) continue;
    const uintptr_t start = (library.dlpi_addr + header.p_vaddr) / sizeof(void*) * sizeof(void*);
    for (void*& pointer : std::span(reinterpret_cast<void**>(start), header.p_memsz / sizeof(void*))) {
      const auto found = replacements.find(pointer);
      if (pointer == nullptr || found == replacements.end()) continue;
      pointer = found->second;
      ++count;
    }
  }
  protect_relocated_data(library, PROT_READ);
  return count;
}

}  // namespace

// The versions are the first ones of x86-64, aarch64 and 32-bit ARM.
void* find_c_function(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  for (const char* version : {"GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4"}) {
    if (function == nullptr) function = dlvsym(RTLD_DEFAULT, name, version);
  }
  return function;
}

size_t redirect_calls(const std::function<bool(std::string_view)>& is_chosen,
                      const std::map<void*, void*>& replacements) {
  size_t count = 0;
  for (const dl_phdr_info& library : loaded_libraries()) {
    if (is_chosen(library.dlpi_name)) count += redirect_in(library, replacements);
  }
  return count;
}

void undo_redirection(const std::function<bool(std::string_view)>& is_chosen,
                      const std::map<void*, void*>& replacements) {
  std::map<void*, void*> originals;
  for (const auto& [original, replacement] : replacements) originals.emplace(replacement, original);
  redirect_calls(is_chosen, originals);
}

}  // namespace zygote
