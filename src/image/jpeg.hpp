#pragma once

#include "image/raster.hpp"

#include <string>

namespace tintype {

// JPEG has no alpha, so the image is laid over white. A `note` is kept as a comment.
std::string encode_jpeg(const Image8& image, std::string_view note);

}  // namespace tintype
