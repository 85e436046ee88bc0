#pragma once

#include "render/lighting/scene_lighting.hpp"

namespace tintype {

// Draws the environment beneath what the target holds.
void draw_sky_behind(Workshop& workshop, const RenderScene& render_scene, const SceneLighting& lighting,
                     const View& view, const gl::Target& target);

}  // namespace tintype
