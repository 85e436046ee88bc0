#pragma once

#include "image/raster.hpp"

namespace tintype {

// An opaque picture for trying filters: colour bars, ramps, hard and curved edges, and fine detail. It has no symmetry,
// so a flip shows. Each `number`, from 1, has its own colours and layout.
Image8 test_card(int number, glm::ivec2 size);

}  // namespace tintype
