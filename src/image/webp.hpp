#pragma once

#include "image/raster.hpp"

#include <string>
#include <vector>

namespace tintype {

// Throws bad input for a size that the format cannot hold.
void check_webp_size(glm::ivec2 size);

// Lossless, with alpha. Throws bad input for an image that is larger than the format allows.
std::string encode_webp_frame(const Image8& image);

// One frame makes a still, and more make an animation that loops. `note` is kept in a chunk of its own.
std::string encode_webp(const std::vector<std::string>& frames, double seconds_per_frame, std::string_view note);

}  // namespace tintype
