#pragma once

#include "gl/resources.hpp"

namespace tintype {

// A list as shaders/lib/table.glsl reads it. A buffer texture would be plainer, but Mesa leaves the last draw's sampler
// in its slot, and llvmpipe compiles the program again for each such sampler.
template <class Entry>
gl::Texture table_texture(gl::Format format, std::vector<Entry> entries) {
    constexpr int width = 1024;
    const int rows = int(entries.size()) / width + 1;
    entries.resize(std::size_t{width} * rows);
    return {{.size = {width, rows}, .format = format}, entries.data()};
}

}  // namespace tintype
