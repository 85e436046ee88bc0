#pragma once

namespace tintype {

// Tunes glibc's allocator for large images and a software OpenGL driver. Call it before any thread starts.
void prepare_heap();

}  // namespace tintype
