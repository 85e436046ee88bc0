#pragma once

#include "render/lighting/light_rig.hpp"

namespace tintype {

// How the samples of a still image of this size are dealt to passes: the first of them.
Sample plan_passes(const Stage& stage, const LightRig& rig, glm::ivec2 size, int samples);

}  // namespace tintype
