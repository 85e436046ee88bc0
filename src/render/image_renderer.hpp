#pragma once

#include "render/rendering.hpp"
#include "render/workshop.hpp"
#include "world/world.hpp"

namespace tintype {

// One job's way from a world to finished images: eye by eye and tile by tile. `tile_side` is 0 unless tiles are forced.
Rendering render_image(World& world, Workshop& workshop, const RenderRequest& request, int tile_side);

}  // namespace tintype
