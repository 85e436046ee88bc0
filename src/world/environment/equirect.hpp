#pragma once

#include "image/raster.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

// Equirectangular images: u = 0.5 + atan2(z, x) / 2π, and the top row is +Y.
namespace tintype {

// `uv` runs from (0, 0) at the top left to (1, 1).
inline glm::vec3 equirect_direction(glm::vec2 uv) {
    const float longitude = (uv.x - 0.5F) * glm::two_pi<float>();
    const float polar = uv.y * glm::pi<float>();
    return {std::sin(polar) * std::cos(longitude), std::cos(polar), std::sin(polar) * std::sin(longitude)};
}

inline glm::vec2 equirect_uv(glm::vec3 direction) {
    return {0.5F + std::atan2(direction.z, direction.x) / glm::two_pi<float>(),
            std::acos(glm::clamp(direction.y, -1.0F, 1.0F)) / glm::pi<float>()};
}

// The solid angle of one pixel in `row`, in steradians.
inline float equirect_solid_angle(glm::ivec2 size, int row) {
    const double step = glm::pi<double>() / size.y;
    return float((std::cos(row * step) - std::cos((row + 1) * step)) * glm::two_pi<double>() / size.x);
}

}  // namespace tintype
