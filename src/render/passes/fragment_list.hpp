#pragma once

#include "image/raster.hpp"

#include <cstdint>
#include <span>

namespace tintype {

// The layout matches shaders/outputs/fragment_list.glsl.
struct TranslucentFragment {
    glm::vec4 color;
    float coverage;
    float depth;
    float depth_slack;
    std::uint32_t pixel;
};

// Blends each pixel's fragments over it, from back to front. Coplanar fragments keep the order of the list.
void blend_fragments(std::span<const TranslucentFragment> fragments, bool larger_is_nearer, ImageF& image);

}  // namespace tintype
