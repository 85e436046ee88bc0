#pragma once

#include "image/raster.hpp"

namespace tintype {

constexpr int brdf_table_size = 32;

// The split-sum BRDF look-up table. A GGX surface's single-scattering directional albedo is F0·red + F90·green. Blue is
// the albedo of white sheen. Columns run over sqrt(n·v) and rows over roughness, both from exactly 0 at the first texel
// to exactly 1 at the last.
ImageF brdf_table();

}  // namespace tintype
