#pragma once

#include "render/lighting/environment.hpp"
#include "render/textures/texture_loader.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// Starts decoding the images that the pose needs. It needs no context.
void prefetch_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments);

// Waits for them, and throws what is wrong with them. It needs no context.
void check_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments);

}  // namespace tintype
