#pragma once

#include "image/raster.hpp"

#include <string_view>

namespace tintype {

// An orientation is from 1 to 8, as EXIF 2.32 numbers them in section 4.6.4.
AnyImage apply_orientation(AnyImage image, int orientation);
glm::ivec2 oriented_size(glm::ivec2 stored, int orientation);

// That in the EXIF data of a JPEG, PNG or WebP file, or else 1. Decoding a TIFF file applies its own.
int exif_orientation(std::string_view bytes);

// The size of a file's image once its EXIF orientation is applied. Throws bad input.
glm::ivec2 upright_size(std::string_view bytes, const std::string& name);

}  // namespace tintype
