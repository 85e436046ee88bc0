#pragma once

#include "trace/planes.hpp"

namespace tintype::trace {

// The channels of the guides: the mean of the surfaces in a pixel. Their variance is large on an edge, and under a fine
// normal map.
template <class Float, class Vec3>
struct GuideOf {
    Vec3 position, normal;
    Float position_variance, normal_variance;
    Float brightness;  // Of the noisy image.
};

// The channels of the light.
template <class Float, class Vec4>
struct NoisyLightOf {
    Vec4 mean;
    Float variance;  // Of the mean, summed over its channels.
    Float albedo;    // What will multiply it. It is negative where there is no path.
    Float detail;    // The share of the finer steps that real detail has stopped. It starts at 0.
};

constexpr int denoiser_reach = 64;  // Pixels.

// Averages the light of neighbours that lie on the same surface, and that differ by no more than their noise explains.
// `spare` is as large as `light`, and is overwritten.
void denoise(Planes& light, Planes& spare, const Planes& guides);

}  // namespace tintype::trace
