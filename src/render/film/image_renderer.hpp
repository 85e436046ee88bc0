#pragma once

#include "render/film/scene_passes.hpp"

namespace tintype {

// Draws a job's images. It splits them into eyes, panorama faces and tiles, and runs the sample loop and then the
// effects on each. `tile_side` is 0 unless tiles are forced.
Rendering render_image(World& world, const ImageResources& resources, const RenderRequest& request, int tile_side);

}  // namespace tintype
