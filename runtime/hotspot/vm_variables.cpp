#include "runtime/hotspot/vm_variables.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"

namespace zygote {
namespace {

// Returns no records if the file is too short to hold them all.
template <class Record>
std::vector<Record> read_records(const UniqueFd& file, uint64_t offset, size_t bytes) {
  std::vector<Record> records(bytes / sizeof(Record));
  const size_t size = std::span(records).size_bytes();
  if (pread(file.get(), records.data(), size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size)) return {};
  return records;
}

class SymbolTable {
 public:
  explicit SymbolTable(const Dl_info& library) : base_(static_cast<char*>(library.dli_fbase)) {
    const auto& header = *static_cast<const ElfW(Ehdr)*>(library.dli_fbase);
    const UniqueFd file = open_file(library.dli_fname, O_RDONLY);
    const auto sections = read_records<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)));
    const auto table = std::ranges::find(sections, ElfW(Word){SHT_SYMTAB}, &ElfW(Shdr)::sh_type);
    if (table == sections.end() || table->sh_link >= sections.size()) return;
    names_ = read_records<char>(file, sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size);
    variables_ = read_records<Symbol>(file, table->sh_offset, table->sh_size);
    std::erase_if(variables_, [this](const Symbol& symbol) {
      return ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_name >= names_.size();
    });
  }

  template <class T>
  [[nodiscard]] T* find(std::string_view mangled_name) const {
    const auto found = std::ranges::find_if(variables_, [&](const Symbol& symbol) {
      const std::string_view rest = std::string_view(names_.data(), names_.size()).substr(symbol.st_name);
      return rest.substr(0, rest.find('\0')) == mangled_name;
    });
    return found == variables_.end() ? nullptr : reinterpret_cast<T*>(base_ + found->st_value);
  }

 private:
  using Symbol = ElfW(Sym);

  char* base_;
  std::vector<char> names_;
  std::vector<Symbol> variables_;
};

VmVariables find_variables() {
  Dl_info library{};
  if (dladdr(dlsym(RTLD_DEFAULT, "JNI_CreateJavaVM"), &library) == 0) throw Error("no VM is loaded");
  const SymbolTable table(library);
  return {
      .safepoint_state = table.find<int>("_ZN20SafepointSynchronize6_stateE"),
      .vm_thread = table.find<void*>("_ZN8VMThread10_vm_threadE"),
      .threads_that_hold_arrays = table.find<int>("_ZN20SafepointSynchronize25_current_jni_active_countE"),
      .unloading_cycle = table.find<uint8_t>("_ZN9CodeCache16_unloading_cycleE"),
      .code_bytes_after_collection = table.find<size_t>("_ZN9CodeCache20_last_unloading_usedE"),
      .metadata_bytes_until_collection = table.find<size_t>("_ZN11MetaspaceGC18_capacity_until_GCE"),
      .committed_metadata_words = table.find<size_t>("_ZN9metaspaceL16g_global_limiterE"),  // its first field
      .clock_origin = table.find<int64_t>("_ZL18initial_time_count"),
      .start_of_gc_times = table.find<int64_t>("_ZN10Management6_stampE"),
      .output_stream = table.find<void*>("tty"),
  };
}

}  // namespace

const VmVariables& vm_variables() {
  static const VmVariables variables = find_variables();
  return variables;
}

}  // namespace zygote
