#pragma once

#include "render/passes/scene_lighting.hpp"

namespace tintype {

// How the samples of a still image of this size are dealt to passes: the first of them.
Sample plan_passes(const RenderScene& render_scene, const SceneLighting& lighting, glm::ivec2 size, int samples);

}  // namespace tintype
