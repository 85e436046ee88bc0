#pragma once

#include "image/raster.hpp"

namespace tintype {

// The built-in environment: a grey room with soft boxes, arranged for the default camera but usable from any side.
ImageF studio_environment();

}  // namespace tintype
