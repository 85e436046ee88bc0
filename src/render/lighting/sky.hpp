#pragma once

#include "render/lighting/light_rig.hpp"

namespace tintype {

// Draws the environment beneath what the target holds.
void draw_sky_behind(Workshop& workshop, const Stage& stage, const LightRig& rig, const View& view,
                     const gl::Target& target);

}  // namespace tintype
