#pragma once

#include "image/raster.hpp"

#include <array>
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

// A fragment's drawable, copy and primitive. Its place in the list tells nothing, because OpenGL runs fragment shaders
// in any order.
using DrawOrder = std::array<std::uint32_t, 3>;

// Blends each pixel's fragments over it, from back to front. Coplanar fragments blend as `orders` has them.
//
// `shown` is empty, or gets the share of each fragment that those in front of it leave. Where a pixel has very many, a
// few stand in for all, and the others get 0.
void blend_fragments(std::span<const TranslucentFragment> fragments, std::span<const DrawOrder> orders,
                     bool larger_is_nearer, ImageF& image, std::span<float> shown);

}  // namespace tintype
