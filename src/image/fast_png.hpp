#pragma once

#include "image/png_chunks.hpp"
#include "image/raster.hpp"

#include <optional>

namespace tintype {

// A fast path through libdeflate for the commonest PNGs: 8-bit RGB or RGBA, not interlaced. Returns nothing for any
// other PNG, or a damaged one. The caller must have checked the size in the header.
std::optional<Image8> decode_png_fast(const PngChunks& png);

}  // namespace tintype
