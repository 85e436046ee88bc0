#pragma once

#include "render/core/drawable.hpp"

namespace tintype {

// Draws the surfaces into a G-buffer and lights each pixel once, leaving colour and depth as `forward` would have.
void draw_deferred(RenderContext& gpu, const Drawables& drawables, const Pass& forward);

}  // namespace tintype
