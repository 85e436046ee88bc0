#pragma once

#include "render/passes/scene_lighting.hpp"

namespace tintype {

// Decides how many passes draw the samples of an image without motion blur, and how many samples each draws at once.
// Returns the first pass.
Sample plan_passes(const RenderScene& render_scene, const SceneLighting& lighting, glm::ivec2 size, int samples);

}  // namespace tintype
