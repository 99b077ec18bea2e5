#pragma once

// A service needs a small part of its image to start, but that part is scattered. At each page fault the kernel reads
// the surrounding pages too, so after a reboot it would read nearly the whole file, one piece at a time. These
// functions turn that off, learn which pages a start needs, and ask for those all at once.

#include "protocol/image/image.h"

namespace zygote {

// Call this before a restore. It starts to read the pages that earlier starts have needed. At the first start
// it drops the image from the page cache instead, so that the pages that come back are the needed ones.
void prepare_reading(Image& image, const ImagePlace& place);

// Call this a little after a start. It notes which pages of the image are in the page cache, and ignores failures.
void note_needed_pages(const ImagePlace& place);

}  // namespace zygote
