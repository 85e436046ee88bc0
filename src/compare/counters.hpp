#pragma once

#include "compare/tile.hpp"

namespace tintype::comparing {

// A counter is a gap that strokes enclose, as in a 6 or an 8. Returns whether one has been opened, closed or divided
// within `area`, which must fit a tile. Ink and paper are told apart by the pixel that changed most.
bool has_changed_counters(const Inputs& inputs, Rect area);

}  // namespace tintype::comparing
