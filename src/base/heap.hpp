#pragma once

#include <cstddef>
#include <initializer_list>

namespace tintype {

// Tunes glibc's allocator for large images and a software OpenGL driver. Call it before any thread starts.
void prepare_heap();

// Allocates blocks of these sizes, touches their pages and frees each in turn, so that later allocations find memory
// that causes no page faults. It is for a thread that has nothing else to do.
void prefault_heap(std::initializer_list<std::size_t> blocks);

// Has the system provide the pages of a large, fresh block on all threads, which is quicker than faulting on each.
void populate(void* block, std::size_t bytes);

template <class Container>
void resize_large(Container& values, std::size_t count) {
    values.reserve(count);
    populate(values.data(), count * sizeof(values[0]));
    values.resize(count);
}

}  // namespace tintype
