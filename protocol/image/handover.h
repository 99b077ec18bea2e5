#pragma once

#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "protocol/template/working_set.h"

// What the loader leaves for the template that it has restored. The loader's own memory is gone by then, so all of this
// lies in one mapping of its own, the handover area.

namespace zygote {

struct SystemCall {
  static constexpr uintptr_t kEndOfList = UINTPTR_MAX;

  uintptr_t number = kEndOfList;
  std::array<uintptr_t, 6> arguments{};
};

struct Handover {
  std::span<std::byte> area;
  // Whether the process thaws and becomes an app. Otherwise it stays frozen, and forks for a daemon.
  bool becomes_app = false;
  bool has_room_for_threads = false;  // whether no limit is likely to stop the template's threads from being created
  sigset_t blocked_signals{};         // the mask with which the loader was started
  std::span<const WorkingSet::Run> working_set;  // the pages to fault in before the thaw
  std::string_view payload;                      // an encoded RestoredState
  // These calls end the process or replace it with java. They are made if the restore fails before any of the program
  // has run.
  const SystemCall* way_out = nullptr;
};

}  // namespace zygote
