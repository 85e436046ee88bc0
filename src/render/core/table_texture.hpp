#pragma once

#include "gl/resources.hpp"

namespace tintype {

// An array as a texture, for shaders/lib/table.glsl. A buffer texture would be simpler, but Mesa leaves the last draw's
// sampler in its slot, and llvmpipe compiles the program again for each such sampler.
template <class Entry>
gl::Texture table_texture(gl::Format format, std::vector<Entry> entries) {
    constexpr int width = 1024;
    const int rows = int(entries.size()) / width + 1;
    entries.resize(std::size_t{width} * rows);
    return {{.size = {width, rows}, .format = format}, entries.data()};
}

}  // namespace tintype
