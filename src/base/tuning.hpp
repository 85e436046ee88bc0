#pragma once

#include "base/parallel.hpp"

#include <cstddef>

// The tricks that make tintype quicker and change no result. Each must earn 5% of some ordinary job.
// docs/performance.md says how the figures were measured: they are the time without the trick, over the time with it.
namespace tintype {

// Tunes glibc's allocator for large images and a software OpenGL driver. Call it before any thread starts.
// One image of a model: 1.11.
void prepare_heap();

// Touches the pages of a large, fresh block on all threads, so that the one that fills it meets no page faults.
// One image of an STL with 4 million triangles: 1.08.
void populate(void* block, std::size_t bytes);

template <class Container>
void resize_large(Container& values, std::size_t count) {
    values.reserve(count);
    populate(values.data(), count * sizeof(values[0]));
    values.resize(count);
}

// Does the same for the memory that a first frame of so many pixels will get, while the driver starts on one core.
// One image of a model: 1.05.
void populate_for_frame(std::size_t pixels);

// Turns off llvmpipe's optimiser if a process will draw too few samples to repay it. Call it before the driver starts,
// and after it is configured. One image of a model, with a cold shader cache: 1.18.
void choose_compile_effort(double samples);

}  // namespace tintype
