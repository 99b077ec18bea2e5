#pragma once

#include <cstddef>

namespace zygote {

// Returns how many classes of the profile the template may load. Each one counts against every app's limits on the heap
// and the metaspace, whether or not the app uses it, so together they may take only a small part of those limits. That
// part is smaller still if unrelated programs share the profile.
size_t room_for_profile(bool is_of_unrelated_programs);

// Returns how many methods the template may compile ahead. Most of the code cache must be left to the app.
size_t room_for_compiled_methods();

}  // namespace zygote
