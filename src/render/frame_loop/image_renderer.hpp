#pragma once

#include "render/effects/backdrop.hpp"
#include "render/pipeline/lit_scene.hpp"
#include "world/world.hpp"

namespace tintype {

// Draws a job's images into the resources' `result`. It splits them into eyes, panorama faces and tiles, and runs the
// sample loop and then the effects on each. `tile_side` is 0 unless tiles are forced.
void render_image(World& world, const DrawResources& resources, const Backdrop& backdrop, const RenderRequest& request,
                  int tile_side);

}  // namespace tintype
