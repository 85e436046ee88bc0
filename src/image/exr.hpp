#pragma once

#include "image/raster.hpp"

#include <optional>
#include <string>

namespace tintype {

bool is_exr(std::string_view bytes);

// Both throw what OpenEXR throws. One channel is read as grey.
glm::i64vec2 exr_size(std::string_view bytes);
ImageF decode_exr(std::string_view bytes);

// 32-bit floats, as they are: the first channel as Y, or the first three or four as RGB(A).
std::string encode_exr(const ImageF& image, int channels, std::string_view note = {});

// Nothing when there is no note, or the file is not a whole EXR.
std::optional<std::string> exr_note(std::string_view bytes);

}  // namespace tintype
