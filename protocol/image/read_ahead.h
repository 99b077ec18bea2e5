#pragma once

// A service needs a small part of its image to start, but that part is scattered. At each page fault the kernel reads
// the surrounding pages too, so after a reboot it would read nearly the whole file, one piece at a time. These
// functions turn that off during the start, learn which pages a start needs, and ask for those all at once.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "protocol/image/address_plan.h"
#include "protocol/image/image.h"

namespace zygote {

// What a service reads in this time counts as needed for its start.
inline constexpr std::chrono::seconds kTimeOfStart{20};

// Call this before a restore. It starts to read the pages that earlier starts have needed, and drops the rest of the
// image from the page cache, so that the pages that come back are needed ones too.
void prepare_reading(Image& image);

// The mappings of an image that the kernel reads one page at a time.
struct NarrowReading {
  // Returns nothing unless prepare_reading() has asked for that.
  static std::optional<NarrowReading> of(const Image& image);

  // The restored app calls this after kTimeOfStart. It notes the needed pages, and lets the kernel read as usual.
  void end() const;

  ImagePlace place;
  std::vector<AddressRange> ranges;
};

// Notes which pages of the image are in the page cache, and ignores failures. Call it if a service ends before
// kTimeOfStart.
void note_needed_pages(const ImagePlace& place);

}  // namespace zygote
