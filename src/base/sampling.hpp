#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

namespace tintype {

// Where in a pixel each of `count` samples lies, as offsets from its centre in (-0.5, 0.5). Each of `count` rows and
// columns holds one sample, so a level or upright edge gets `count` steps, and the offsets average to zero.
// A `seed` other than 0 gives another such pattern.
std::vector<glm::dvec2> pixel_sample_offsets(int count, int seed);

// A well-mixed 32-bit hash: the PCG one of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
constexpr std::uint32_t pcg_hash(std::uint32_t value) {
    const std::uint32_t state = value * 747796405U + 2891336453U;
    const std::uint32_t word = ((state >> ((state >> 28U) + 4U)) ^ state) * 277803737U;
    return (word >> 22U) ^ word;
}

// The same numbers from 0 up to 1 on every machine, which <random>'s distributions do not promise.
class RandomNumbers {
public:
    explicit RandomNumbers(int seed) : state_(pcg_hash(std::uint32_t(seed))) {}

    double next() { return pcg_hash(state_++) * 0x1p-32; }

private:
    std::uint32_t state_;
};

// Sample `index` of `count`, evenly spread over the unit disc or over (-0.5, 0.5); one sample alone lies at the centre.
// Each `dimension` takes them in another order, so that the lens, the shutter and the lights do not move in step.
glm::dvec2 disc_sample(int index, int count, int dimension);
double interval_sample(int index, int count, int dimension);

struct CameraSample {
    glm::dvec2 lens{0};  // In the unit disc.
    double time = 0;     // In (-0.5, 0.5), as a share of the shutter's interval.
};

// Sample `index` of `count`, spread evenly over the lens and the time together.
CameraSample camera_sample(int index, int count, bool shutter_is_open);

// Point `index` of the Hammersley set of `count` points in the unit square.
glm::dvec2 hammersley(int index, int count);

}  // namespace tintype
