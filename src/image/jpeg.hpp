#pragma once

#include "image/raster.hpp"

#include <optional>
#include <string>

namespace tintype {

// JPEG has no alpha, so the image is laid over white. A `note` is kept as a comment.
std::string encode_jpeg(const Image8& image, std::string_view note);

// The stored note, or nothing if there is none or the file is truncated.
std::optional<std::string> jpeg_note(std::string_view bytes);

}  // namespace tintype
