#pragma once

#include "render/workshop.hpp"

namespace tintype {

// Steps the scene's compute shaders from frame 0 through the pose's, in the order of their names, and leaves their
// results among the workshop's named textures and buffers.
void run_compute_shaders(const SceneSnapshot& snapshot, Workshop& workshop);

}  // namespace tintype
