#pragma once

#include "image/raster.hpp"
#include "trace/math.hpp"

namespace tintype::trace {

// The mean of a pixel's surfaces.
struct Guide {
    glm::vec3 position{0};
    glm::vec3 face{0};
    glm::vec3 normal{0};
    std::uint32_t shape = 0;  // Its first one's.
};

struct NoisyLight {
    ImageF mean;
    Raster<float> variance;  // Of the mean, summed over its channels. It is negative where there is no sample.
    // Only for specular light: what sharp reflections show, and the variance of that in alpha.
    ImageF seen{};
};

constexpr int denoiser_reach = 64;  // Pixels.

// Averages the light of neighbours that lie on the same surface, and that differ by no more than their noise explains.
// It is the edge-avoiding wavelet filter of Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017, within one
// image. A pixel's weight for another equals the other's for it, so a rare bright sample is spread and not lost.
ImageF denoise(NoisyLight light, const Raster<Guide>& guides);

}  // namespace tintype::trace
