#pragma once

#include "render/drawables/scene_builder.hpp"
#include "render/frame_loop/sub_view.hpp"
#include "world/world.hpp"

namespace tintype {

// For the motion_blur effect, with a shutter in seconds. In each pixel, x and y are half of the distance that it moves,
// in pixels with y up, and z is its depth.
ImageF render_motion_vectors(const ShaderResources& shading, World& world, const PassOutputs& outputs,
                             const SubView& sub_view, Rect region, double shutter);

}  // namespace tintype
