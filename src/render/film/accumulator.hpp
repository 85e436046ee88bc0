#pragma once

#include "gl/device.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// The mean of a tile's samples. It is summed in main memory: on a CPU driver, that is cheaper than compiling a program
// for it, and the sum is the same on every driver.
class Accumulator {
public:
    // Each pass has `grid` by `grid` samples of a pixel. `findings` learns of those that are not finite.
    Accumulator(Rect region, int passes, int grid, Rendering& result);

    void add(gl::Device& device, const gl::Target& pass);
    ImageF take_mean() { return std::move(sum_); }

private:
    Rect region_;
    int passes_;
    int grid_;
    int added_ = 0;
    Rendering& result_;
    ImageF sum_;
    ImageF strip_;
};

}  // namespace tintype
