#pragma once

#include "image/raster.hpp"

#include <optional>
#include <string>

namespace tintype {

// 8-bit RGBA. A `note`, in UTF-8, is kept in a text chunk with the keyword "tintype".
std::string encode_png(const Image8& image, std::string_view note = {});

// The stored note, or nothing if there is none or the file is not a complete PNG.
std::optional<std::string> png_note(std::string_view bytes);

}  // namespace tintype
