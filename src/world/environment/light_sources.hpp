#pragma once

#include "image/raster.hpp"

#include <optional>
#include <vector>

// An environment as a number of directional lights. A light of 1 shows a white matte surface that faces it as 1.
namespace tintype {

struct Sun {
    glm::dvec3 direction;  // Toward it.
    glm::dvec3 light;
    double diameter;  // Degrees.
};

// Takes a small source that gives much of the light out of the image. As a light of its own it gets exact highlights
// and a sharp shadow, and what is left is smooth.
std::optional<Sun> extract_sun(ImageF& radiance);

struct SkyCell {
    glm::vec3 direction;
    glm::vec3 light;
    float size = 0;  // Its solid angle / π.
};

// Splits the sphere into cells, smaller where it is brighter, each with all of its light at its centre (Agarwal et al.,
// "Structured Importance Sampling of Environment Maps", 2003). Each `variation` gives other cells.
std::vector<SkyCell> split_sky(const ImageF& radiance, int count, int variation);

}  // namespace tintype
