#pragma once

#include "image/raster.hpp"

#include <functional>
#include <string>

namespace tintype {

// One frame makes a still, and more make an animation that loops. They share one palette, so each is asked for twice.
// Pixels with less than half alpha become transparent, and the others are put on white. `note` is kept as a comment.
std::string encode_gif(std::size_t frames, const std::function<Image8(std::size_t)>& frame, double seconds_per_frame,
                       std::string_view note);

}  // namespace tintype
