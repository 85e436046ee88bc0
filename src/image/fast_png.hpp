#pragma once

#include "image/png_chunks.hpp"
#include "image/raster.hpp"

#include <optional>

namespace tintype {

// The commonest PNGs, through libdeflate: 8-bit RGB or RGBA, not interlaced. Nothing for any other, or a damaged one.
// The size in the header must have been checked.
std::optional<Image8> decode_png_fast(const PngChunks& png);

}  // namespace tintype
