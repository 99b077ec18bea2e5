#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string_view>

namespace zygote {

// Returns the C library's function, or null. It also finds those that only older programs are linked against.
void* find_c_function(const char* name);

inline bool is_vm_library(std::string_view library) { return library.ends_with("/libjvm.so"); }

// Makes the chosen libraries call other functions. A library calls the C library through pointers in its own data,
// which the dynamic loader or dlsym() has filled in. This replaces each pointer that is a key of `replacements`, and
// returns how many there were. The JDK's libraries have all such pointers filled in when they are loaded.
size_t redirect_calls(const std::function<bool(std::string_view library)>& is_chosen,
                      const std::map<void*, void*>& replacements);
void undo_redirection(const std::function<bool(std::string_view library)>& is_chosen,
                      const std::map<void*, void*>& replacements);

}  // namespace zygote
