#pragma once

#include "render/stage.hpp"

namespace tintype {

// Blends surfaces over what `forward` has drawn, from back to front; those in one plane go in the file's order.
// Where sorting whole parts could be wrong, each pixel is sorted, by depth peeling (Everitt, "Interactive
// Order-Independent Transparency", 2001).
void draw_blended(Workshop& workshop, const Stage& stage, const Drawables& blended, const Pass& forward);

}  // namespace tintype
