#pragma once

#include "image/raster.hpp"

namespace tintype {

// The built-in environment: a grey room with soft boxes, set up for the default camera and fair from every other side.
ImageF studio_environment();

}  // namespace tintype
