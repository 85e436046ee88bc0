#pragma once

#include "gl/device.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// Averages a tile's samples in main memory. On a CPU driver that is cheaper than compiling a program for it, and the
// sum is the same on every driver.
class Accumulator {
public:
    // Samples that are not finite are counted in `result`.
    Accumulator(Rect region, int passes, Rendering& result);

    void add(gl::Device& device, const gl::Target& pass);
    ImageF take_mean() { return std::move(sum_); }

private:
    Rect region_;
    int passes_;
    int added_ = 0;
    Rendering& result_;
    ImageF sum_;
    ImageF strip_;
};

}  // namespace tintype
