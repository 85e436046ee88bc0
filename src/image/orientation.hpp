#pragma once

#include "image/raster.hpp"

#include <string_view>

namespace tintype {

// Turns a decoded JPEG as the EXIF data in its `bytes` asks, which is how a phone's photograph comes to stand upright.
AnyImage upright(AnyImage image, std::string_view bytes);

}  // namespace tintype
