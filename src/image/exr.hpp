#pragma once

#include "image/raster.hpp"

#include <optional>
#include <string>

namespace tintype {

bool is_exr(std::string_view bytes);

// The beauty layer in its display window, with premultiplied colour as the file holds it. One channel is read as grey.
// Throws bad input that names `name`.
ImageF decode_premultiplied_exr(std::string_view bytes, const std::string& name);

// Like decode_premultiplied_exr(), with straight alpha. Where alpha is 0, the colour is unchanged.
ImageF decode_exr(std::string_view bytes, const std::string& name);

// Writes unconverted 32-bit floats: the first channel as Y, or the first three or four as RGB(A). A `note` is stored in
// the header attribute "tintype".
std::string encode_exr(const ImageF& image, int channels, std::string_view note = {});

std::string encode_exr(const Raster<glm::uvec4>& image, std::string_view note);

// The stored note, or nothing if there is none or the file is not an EXR.
std::optional<std::string> exr_note(std::string_view bytes);

}  // namespace tintype
