#pragma once

#include "image/raster.hpp"

namespace tintype::trace {

// Where something far brighter than `white` covers a small part of a pixel, the pixel is white already, so the edge has
// stairs however many samples it got. This gives such a pixel the value that it would have if its parts had been tone
// mapped before they were averaged, as in Karis, "High Quality Temporal Supersampling", 2014.
ImageF smooth_bright_edges(const ImageF& image, float white);

}  // namespace tintype::trace
