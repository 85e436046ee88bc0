#pragma once

#include "image/raster.hpp"

#include <optional>

namespace tintype {

struct Sun {
    glm::dvec3 direction;  // Toward the sun.
    glm::dvec3 light;      // A white matte surface that faces a light of 1 renders as 1.
    double diameter;       // Degrees.
};

// Removes a small, dominant light source from the image and returns it. As a directional light it gives exact
// highlights and a sharp shadow, and the rest of the image is smooth.
std::optional<Sun> extract_sun(ImageF& radiance);

}  // namespace tintype
