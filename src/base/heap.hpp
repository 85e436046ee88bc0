#pragma once

namespace tintype {

// Sets glibc's allocator up for large images and a CPU driver. Call it before any thread starts.
void prepare_heap();

}  // namespace tintype
