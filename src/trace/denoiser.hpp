#pragma once

#include "image/raster.hpp"
#include "trace/math.hpp"

namespace tintype::trace {

// The mean of the surfaces in a pixel. Their variance is large on an edge, and under a fine normal map.
struct Guide {
    glm::vec3 position{0};
    glm::vec3 face{0};
    glm::vec3 normal{0};
    float position_variance = 0;
    float normal_variance = 0;
    float weight = 0;
    std::uint32_t shape = 0;  // The first one's.

    void add(glm::vec3 at, glm::vec3 face_normal, glm::vec3 shading_normal, std::uint32_t of_shape, float share);
};

struct NoisyLight {
    ImageF mean;
    Raster<float> variance;  // Of the mean, summed over its channels. It is negative where there is no sample.
    Raster<float> albedo{};  // What will multiply it.
    bool is_direct = false;
    // Only for specular light: what sharp reflections show, and the variance of that in alpha.
    ImageF seen{};

    bool is_specular() const { return seen.count() > 0; }
};

constexpr int denoiser_reach = 64;  // Pixels.

// Averages the light of neighbours that lie on the same surface, and that differ by no more than their noise explains.
// It follows the edge-avoiding wavelet filter of Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017,
// within one image.
ImageF denoise(NoisyLight light, const Raster<Guide>& guides);

}  // namespace tintype::trace
