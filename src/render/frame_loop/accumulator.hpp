#pragma once

#include "gl/device.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// Averages a tile's samples in main memory. On a CPU driver that is cheaper than compiling a program for it, and the
// sum is the same on every driver.
class Accumulator {
public:
    enum class Values {
        light,    // The mean is never negative.
        display,  // Each sample is clamped to the range from 0 to 1, as in a window.
        any
    };

    // Samples that are not finite are counted in `result`.
    Accumulator(Rect region, int samples, Rendering& result, Values values = Values::light);

    void add(gl::Device& device, const gl::Target& sample);
    ImageF take_mean() { return std::move(sum_); }

private:
    Rect region_;
    int samples_;
    Values values_;
    int added_ = 0;
    Rendering& result_;
    ImageF sum_;
    ImageF strip_;
};

}  // namespace tintype
