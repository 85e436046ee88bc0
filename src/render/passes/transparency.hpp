#pragma once

#include "render/core/render_scene.hpp"

namespace tintype {

// Blends surfaces over what `forward` has drawn, from back to front; those in one plane go in the file's order.
// Where sorting whole parts could be wrong, the fragments of each pixel are sorted.
void draw_blended(RenderContext& gpu, const RenderScene& render_scene, const Drawables& blended, const Pass& forward);

// The box around a drawable, with x and y as the image has them and z as the distance from the eye.
Bounds screen_bounds(const Drawable& drawable, const View& view);

// By the middles of their boxes; ties keep their order.
Drawables back_to_front(const Drawables& drawables, const View& view);

}  // namespace tintype
