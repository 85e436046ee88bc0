#pragma once

#include "render/lighting/environment.hpp"
#include "render/textures/texture_loader.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// Starts decoding the images that the snapshot needs. It does not start the driver.
void prefetch_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments);

// Waits for those images, and throws bad input for one that cannot be used. It does not start the driver.
void check_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments);

}  // namespace tintype
