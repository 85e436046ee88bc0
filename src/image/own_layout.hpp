#pragma once

#include <cstdint>
#include <string_view>

namespace tintype {

// Whether a file of `size` bytes that starts with `start` is laid out as encode_png(), encode_jpeg() or encode_exr()
// lay out an image with a note. It may be cut short after the note.
bool has_own_layout(std::string_view start, std::uint64_t size);

}  // namespace tintype
