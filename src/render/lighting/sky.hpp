#pragma once

#include "render/stage.hpp"

namespace tintype {

// Draws the environment beneath what the target holds.
void draw_sky_behind(Workshop& workshop, const Stage& stage, const View& view, const gl::Target& target);

}  // namespace tintype
