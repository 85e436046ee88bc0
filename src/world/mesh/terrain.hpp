#pragma once

#include "image/raster.hpp"
#include "scene/shape.hpp"

namespace tintype {

// The height of each vertex, from 0 to 1; row 0 is at v = 0. Without an `image`, the heights come from noise.
Raster<float> terrain_heights(const Terrain& terrain, const FileData* image);

}  // namespace tintype
