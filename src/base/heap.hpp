#pragma once

#include <cstddef>
#include <initializer_list>

namespace tintype {

// Tunes glibc's allocator for large images and a software OpenGL driver. Call it before any thread starts.
void prepare_heap();

// Allocates blocks of these sizes, touches their pages and frees each in turn, so that later allocations find memory
// that causes no page faults. It is for a thread that has nothing else to do.
void prefault_heap(std::initializer_list<std::size_t> blocks);

}  // namespace tintype
