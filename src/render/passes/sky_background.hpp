#pragma once

#include "render/passes/scene_lighting.hpp"

namespace tintype {

// Blends the environment under what the target holds.
void draw_sky_behind(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                     const View& view, const gl::Target& target);

}  // namespace tintype
