#pragma once

#include "image/raster.hpp"

#include <string>
#include <vector>

namespace tintype {

struct SheetCell {
    Image8 image;
    std::string label;  // UTF-8.
};

// The image at no more than `longest_side` pixels, filtered in linear light.
Image8 shrink_to_fit(const Image8& image, int longest_side);

// A grid of images, each with its label beneath. Transparency shows as a chequerboard.
Image8 compose_sheet(const std::vector<SheetCell>& cells, int columns);

}  // namespace tintype
