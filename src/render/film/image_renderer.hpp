#pragma once

#include "render/drawables/scene_builder.hpp"
#include "render/effects/backdrop.hpp"
#include "render/effects/effect_context.hpp"
#include "render/passes/scene_lighting.hpp"
#include "world/world.hpp"

namespace tintype {

struct ImageResources {
    SceneBuilder& builder;
    LightingResources lighting;
    const Backdrop& backdrop;
    ShadertoyCache& shadertoy_cache;
};

// Draws a job's images. It splits them into eyes, panorama faces and tiles, and runs the sample loop and then the
// effects on each. `tile_side` is 0 unless tiles are forced.
Rendering render_image(World& world, const ImageResources& resources, const RenderRequest& request, int tile_side);

}  // namespace tintype
