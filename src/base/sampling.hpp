#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

namespace tintype {

// The positions of `count` samples in a pixel, as offsets from its centre in (-0.5, 0.5). It is an N-rooks pattern:
// each of `count` rows and columns holds one sample, so a horizontal or vertical edge gets `count` coverage steps, and
// the offsets average to zero. A `seed` other than 0 gives another such pattern.
std::vector<glm::dvec2> pixel_sample_offsets(int count, int seed);

// A well-mixed 32-bit hash: the PCG one of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
constexpr std::uint32_t pcg_hash(std::uint32_t value) {
    const std::uint32_t state = value * 747796405U + 2891336453U;
    const std::uint32_t word = ((state >> ((state >> 28U) + 4U)) ^ state) * 277803737U;
    return (word >> 22U) ^ word;
}

// Uniform numbers in [0, 1) that are the same on every machine, which <random>'s distributions do not guarantee.
class RandomNumbers {
public:
    explicit RandomNumbers(int seed) : state_(pcg_hash(std::uint32_t(seed))) {}

    double next() { return pcg_hash(state_++) * 0x1p-32; }

private:
    std::uint32_t state_;
};

// Sample `index` of `count`, stratified over the unit disc or over (-0.5, 0.5). A single sample lies at the centre.
// Each `dimension` permutes the samples differently, to decorrelate the lens, the shutter and the lights.
glm::dvec2 disc_sample(int index, int count, int dimension);
double interval_sample(int index, int count, int dimension);

struct CameraSample {
    glm::dvec2 lens{0};  // In the unit disc.
    double time = 0;     // In (-0.5, 0.5), as a fraction of the shutter interval.
};

// Sample `index` of `count`, spread evenly over the lens and the time together.
CameraSample camera_sample(int index, int count, bool shutter_is_open);

// Point `index` of the Hammersley set of `count` points in the unit square.
glm::dvec2 hammersley(int index, int count);

}  // namespace tintype
