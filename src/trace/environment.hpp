#pragma once

#include "image/raster.hpp"
#include "trace/math.hpp"

#include <memory>
#include <vector>

namespace tintype::trace {

// An equirectangular image, ready to be sampled by importance.
struct EnvironmentMap {
    // `atlas` starts with level 0 of an EnvironmentAtlas, which is `height` texels high without its border.
    EnvironmentMap(Raster<std::uint32_t> atlas, int height);

    std::size_t bytes() const { return texels.count() * sizeof(std::uint32_t); }

    Raster<std::uint32_t> texels;  // RGB9_E5, with a border of one texel.
    glm::ivec2 size;
    glm::ivec2 cells;
    std::vector<float> rows, columns;  // The distributions of the cells. Each row has one of its columns.
    bool has_bright_parts = false;
};

// The light from far away. Its sun, if it has one, is among the lights instead.
struct Environment {
    std::shared_ptr<const EnvironmentMap> map{};  // Without one, it is uniform.
    glm::vec3 scale{0};
    glm::mat3 to_world{1};

    // If not, the BSDF's own samples find its light best.
    bool is_worth_sampling() const { return map && map->has_bright_parts && max_component(scale) > 0; }
};

}  // namespace tintype::trace
