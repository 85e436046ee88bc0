#pragma once

#include "image/raster.hpp"

#include <string>
#include <vector>

namespace tintype {

// The slices of a .bin volume from Shadertoy, with their rows and values as stored. Missing channels are 0, and a
// missing alpha is 1. Throws bad input that names `name`.
std::vector<ImageF> decode_volume(std::string_view bytes, const std::string& name);

}  // namespace tintype
