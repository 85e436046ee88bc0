#pragma once

#include "render/workshop.hpp"

namespace tintype {

// Starts decoding the images that the pose needs. It needs no context.
void prefetch_images(const SceneSnapshot& snapshot, Workshop& workshop);

// Waits for them, and throws what is wrong with them. It needs no context.
void check_images(const SceneSnapshot& snapshot, Workshop& workshop);

}  // namespace tintype
