#pragma once

#include "image/raster.hpp"

#include <cstdint>
#include <span>

namespace tintype {

// As shaders/outputs/fragment_list.glsl writes it.
struct TranslucentFragment {
    glm::vec4 color;
    float coverage;
    float depth;
    float depth_slack;
    std::uint32_t pixel;
};

// Blends each pixel's fragments over it from back to front. Those that lie in one plane go in the order of the list.
void blend_fragments(std::span<const TranslucentFragment> fragments, bool larger_is_nearer, ImageF& image);

}  // namespace tintype
