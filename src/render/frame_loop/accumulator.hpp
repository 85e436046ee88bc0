#pragma once

#include "gl/device.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// Averages a tile's samples in main memory. On a CPU driver that is cheaper than compiling a program for it, and the
// sum is the same on every driver.
class Accumulator {
public:
    using Convert = std::function<glm::vec4(glm::vec4)>;

    // Samples that are not finite are counted in `result`. Without `convert`, which is applied to each sample, they are
    // light, and the mean is never negative.
    Accumulator(Rect region, int samples, Rendering& result, Convert convert = {});

    void add(gl::Device& device, const gl::Target& sample);
    ImageF take_mean() { return std::move(sum_); }

private:
    Rect region_;
    int samples_;
    Convert convert_;
    int added_ = 0;
    Rendering& result_;
    ImageF sum_;
    ImageF strip_;
};

}  // namespace tintype
