#pragma once

#include "image/raster.hpp"

#include <optional>
#include <string>

namespace tintype {

bool is_exr(std::string_view bytes);

// The size of the display window. These three functions throw bad input that names `name`.
glm::ivec2 exr_size(std::string_view bytes, const std::string& name);

// The beauty layer in its display window, with premultiplied colour as the file holds it. One channel is read as grey.
ImageF decode_premultiplied_exr(std::string_view bytes, const std::string& name);

// The same with straight alpha. Colour under alpha 0 stays as it is.
ImageF decode_exr(std::string_view bytes, const std::string& name);

// 32-bit floats, as they are: the first channel as Y, or the first three or four as RGB(A).
std::string encode_exr(const ImageF& image, int channels, std::string_view note = {});

// Nothing when there is no note, or the file is not a whole EXR.
std::optional<std::string> exr_note(std::string_view bytes);

}  // namespace tintype
