#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <string_view>

namespace tintype {

// Whether a file has the structure that encode_png(), encode_jpeg() or encode_exr() write for an image with a note.
// `start` is the file's first bytes and `size` its full length. The file may be truncated after the note.
bool has_own_layout(std::string_view start, std::uint64_t size);

// Whether tintype wrote this image file, even if it was cut short since. False if it cannot be read.
bool is_own_image(const Path& file);

}  // namespace tintype
