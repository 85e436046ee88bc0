#pragma once

#include "image/raster.hpp"

namespace tintype {

constexpr int brdf_table_size = 32;

// How much light a GGX surface returns after one bounce: F0·red + F90·green. Blue is the same for white sheen. Columns
// run over sqrt(n·v) and rows over roughness, both from exactly 0 at the first texel to exactly 1 at the last.
ImageF brdf_table();

}  // namespace tintype
