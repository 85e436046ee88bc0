#pragma once

#include "image/raster.hpp"
#include "trace/distribution.hpp"

#include <memory>

namespace tintype::trace {

// An equirectangular image, ready to be sampled by importance.
class EnvironmentMap {
public:
    // `texels` start with level 0 of an EnvironmentAtlas, which is `height` texels high without its border.
    EnvironmentMap(Raster<std::uint32_t> texels, int height);

    glm::vec3 radiance(glm::vec2 uv) const;
    bool has_bright_parts() const { return rows_.total() > 0; }
    glm::vec2 sample(glm::vec2 u) const;
    float pdf(glm::vec2 uv) const;  // Over the unit square.
    std::size_t bytes() const { return texels_.count() * sizeof(std::uint32_t); }

private:
    glm::vec3 texel(int x, int y) const;

    Raster<std::uint32_t> texels_;
    glm::ivec2 size_;
    glm::ivec2 cells_;
    Distribution rows_;
    std::vector<Distribution> columns_;
};

// The light from far away. Its sun, if it has one, is among the lights instead.
struct Environment {
    std::shared_ptr<const EnvironmentMap> map{};  // Without one, it is uniform.
    glm::vec3 scale{0};
    glm::mat3 to_world{1};

    struct Sample {
        glm::vec3 direction;
        glm::vec3 radiance;
        float pdf;  // Per steradian.
    };

    // If not, the BSDF's own samples find its light best.
    bool is_worth_sampling() const { return map && map->has_bright_parts() && max_component(scale) > 0; }
    Sample sample(glm::vec2 u) const;
    Sample toward(glm::vec3 direction) const;
};

}  // namespace tintype::trace
