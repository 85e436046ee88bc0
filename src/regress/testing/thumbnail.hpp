#pragma once

#include "image/raster.hpp"

#include <string>

namespace tintype {

// A JPEG of a few kilobytes. Translucent pixels are composited over the report's checkerboard.
std::string encode_thumbnail(const Image8& image);

}  // namespace tintype
