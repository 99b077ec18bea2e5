#pragma once

#include <cstddef>

namespace zygote {

// Returns how many classes of the profile the template may load. Each one counts against every app's limits on the heap
// and the metaspace, whether or not the app uses it, so together they may take only a small part of those limits. A
// learned profile gets less room than one that the user gave, because it holds the classes of every command that has
// shared the template.
size_t room_for_profile(bool is_learned);

// Returns how many methods the template may compile ahead. Most of the code cache must be left to the app.
size_t room_for_compiled_methods();

}  // namespace zygote
