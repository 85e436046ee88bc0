#pragma once

#include "image/raster.hpp"

#include <optional>
#include <vector>

// Approximates an environment map by directional lights. A white matte surface that faces a light of 1 renders as 1.
namespace tintype {

struct Sun {
    glm::dvec3 direction;  // Toward the sun.
    glm::dvec3 light;
    double diameter;  // Degrees.
};

// Removes a small, dominant light source from the image and returns it. As a directional light it gives exact
// highlights and a sharp shadow, and the rest of the image is smooth.
std::optional<Sun> extract_sun(ImageF& radiance);

struct SkyCell {
    glm::vec3 direction;
    glm::vec3 light;
    float size = 0;  // Its solid angle / π.
};

// Splits the sphere into cells, smaller where it is brighter, each with all of its light at its centre (Agarwal et al.,
// "Structured Importance Sampling of Environment Maps", 2003). `variation` is the random seed for the cells.
std::vector<SkyCell> split_sky(const ImageF& radiance, int count, int variation);

}  // namespace tintype
