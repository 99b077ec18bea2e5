#include "protocol/image/conditions.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#if defined(__x86_64__)
// The header uses C's name for bool, which only GCC knows in C++.
#define _Bool bool  // NOLINT(*-reserved-identifier,*-identifier-naming,cert-dcl*)
#include <sys/platform/x86.h>
#undef _Bool
#endif

#include "base/digest.h"
#include "base/error.h"
#include "base/files.h"
#include "base/jdk/machine_limits.h"
#include "base/text.h"
#include "protocol/template/fingerprints.h"

namespace zygote {
namespace {

// The saved C library holds the addresses of the vDSO's functions. An emulator such as gVisor always gives the same
// version, so the text also covers the vDSO's headers, which hold its symbol table's place and its size.
std::string describe_kernel() {
  constexpr size_t kBytesWithSymbols = 1024;
  utsname system{};
  ::uname(&system);
  const auto* vdso = reinterpret_cast<const char*>(::getauxval(AT_SYSINFO_EHDR));
  const std::string layout = vdso != nullptr ? digest_of({vdso, kBytesWithSymbols}).substr(0, 8) : "none";
  return concat(&system.release[0], ' ', &system.version[0], ' ', &system.machine[0], ", vDSO ", layout);
}

#if defined(__x86_64__)
// In a virtual machine each CPUID instruction is a slow call to the host, so this takes the results that the C library
// has kept. The "active" ones leave out features that the kernel has not enabled.
std::string processor_features() {
  std::string features;
  for (unsigned leaf = CPUID_INDEX_1; leaf <= CPUID_INDEX_7_ECX_1; ++leaf) {
    cpuid_feature registers = *__x86_get_cpuid_feature_leaf(leaf);
    if (leaf == CPUID_INDEX_1) registers.cpuid_array[cpuid_register_index_ebx] = 0;  // This names the current core.
    features.append(reinterpret_cast<const char*>(&registers), sizeof registers);
  }
  return features;
}
#else
// HotSpot works around the errata of particular cores, which it finds in /proc/cpuinfo.
std::string processor_features() {
  std::string features = concat(::prctl(PR_SVE_GET_VL), ' ', ::sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  for (const std::string& line : split(try_read_file("/proc/cpuinfo").value_or(""), '\n')) {
    if (line.starts_with("CPU ") && features.find(line) == std::string::npos) features += line;
  }
  return features;
}
#endif

// The JIT and the C library have chosen their instructions, and each parked thread has a signal frame that holds all
// of the processor's registers.
std::string describe_processor() {
  const std::string features = concat(processor_features(), ' ', ::getauxval(AT_HWCAP), ' ', ::getauxval(AT_HWCAP2),
                                      ' ', ::getauxval(AT_MINSIGSTKSZ));
  return concat("model ", digest_of(features).substr(0, 16));
}

rlimit limit_on(__rlimit_resource_t resource) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit;
}

std::string describe_limit(rlim_t limit) { return limit == RLIM_INFINITY ? "unlimited" : concat(limit); }

// An app gets its own HOME. Only a program's code could have kept the template's, and then HOME is in the key.
std::string describe_environment(std::span<const std::string> environment) {
  std::vector<std::string> entries(environment.begin(), environment.end());
  std::erase_if(entries, [](const std::string& entry) { return entry.starts_with("HOME="); });
  return join(entries, " ");
}

}  // namespace

std::vector<Condition> present_conditions(std::span<const std::string> environment) {
  return {{"the build of zygote", concat(kTemplateFingerprint.substr(0, 16), " in ", installed_file(""))},
          {"the kernel", describe_kernel()},
          {"the processor", describe_processor()},
          {"the size of the machine", concat(machine_limits(), ", ", ::sysconf(_SC_NPROCESSORS_CONF), " possible")},
          // The C library takes the default size of a thread's stack from this.
          {"the limit on the stack", describe_limit(limit_on(RLIMIT_STACK).rlim_cur)},
          // JDK 17 makes a table with an entry for each descriptor that could be opened.
          {"the hard limit on open files", describe_limit(limit_on(RLIMIT_NOFILE).rlim_max)},
          {"the environment", describe_environment(environment)}};
}

void check_conditions(std::span<const Condition> saved, std::span<const Condition> present) {
  const auto [was, is] = std::ranges::mismatch(saved, present);
  if (was == saved.end() && is == present.end()) return;
  if (was == saved.end() || is == present.end()) throw Error("it is from another build of zygote");
  throw Error(concat(is->name, " has changed from \"", printable(was->value), "\" to \"", printable(is->value), '"'));
}

}  // namespace zygote
