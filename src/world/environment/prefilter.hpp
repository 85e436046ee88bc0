#pragma once

#include "image/raster.hpp"

#include <vector>

namespace tintype {

// Prefilters an environment map by roughness, for the split-sum approximation (Karis, "Real Shading in Unreal Engine
// 4", 2013). Level 0 is unblurred, for mirrors. Each later level is blurred by a GGX lobe of twice the alpha, up to
// alpha 1, which is the cosine lobe and so gives diffuse light too. Heights halve, down to `smallest_level_height`.
std::vector<ImageF> prefilter_environment(ImageF radiance);

constexpr int smallest_level_height = 64;

// All levels in one image, so that a shader needs a single sampler. They are stacked vertically, each with a one-texel
// border that wraps around the sphere.
struct EnvironmentAtlas {
    Raster<std::uint32_t> texels;  // OpenGL's RGB9_E5.
    float scale = 1;               // Multiplies texels: a sun can be brighter than that format holds.
    int base_level_height = 0;     // The height of level 0, in texels.
    int levels = 0;
};

EnvironmentAtlas pack_environment(const std::vector<ImageF>& levels);

}  // namespace tintype
