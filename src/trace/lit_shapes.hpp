#pragma once

#include "scene/fog.hpp"
#include "trace/lighting.hpp"
#include "trace/photon_map.hpp"

namespace tintype::trace {

// A background colour or image is added later, so a path that ends in it reports its share instead of light.
struct Backdrop {
    // How much of it shows rises smoothly from 0 to 1 between two cosines.
    static constexpr glm::vec2 never{2, 3}, always{-3, -2};

    glm::vec2 through_solids = never;  // By the cosine of the angle by which they have turned the ray.
    glm::vec2 through_sheets = never;  // By the cosine of the angle at which the camera sees the first.
    float surroundings = 1;            // The share of the environment's light that shows in its place.
    bool shows_in_mirrors = false;
    glm::vec3 color{0};  // An estimate, for tinting it.
};

struct PathSettings {
    int bounces = 0;
    int photons = 0;
    std::uint32_t seed = 0;
    std::optional<Fog> fog{};
    Backdrop backdrop{};
    bool lasts = true;  // Otherwise, each sample of an image has other shapes.
};

// All that paths meet.
struct LitShapes {
    LitShapes(std::vector<Shape> shapes, BvhCache& cache, const LightingSettings& lights, const PathSettings& paths);

    // Whether there is any light but that of a few lights without a size.
    bool needs_paths() const;

    const Scene scene;
    const Lighting lighting;
    const PathSettings settings;
    PhotonMap caustics;
};

// Follows photons from the lights through solid glass and off mirrors. Paths from the camera would rarely find a small
// light that way, and never one without a size.
std::vector<Photon> trace_photons(const LitShapes& shapes);

}  // namespace tintype::trace
