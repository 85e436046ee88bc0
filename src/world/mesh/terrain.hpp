#pragma once

#include "image/raster.hpp"
#include "scene/shape.hpp"

namespace tintype {

// From 0 to 1 for each vertex; row 0 is at v = 0. Noise gives them when there is no `image`.
Raster<float> terrain_heights(const Terrain& terrain, const FileData* image);

}  // namespace tintype
