#pragma once

#include "render/drawable.hpp"

namespace tintype {

// Draws the surfaces into a G-buffer and lights each pixel once, leaving colour and depth as `forward` would have.
void draw_deferred(Workshop& workshop, const Drawables& drawables, const Pass& forward);

}  // namespace tintype
