#pragma once

#include "render/passes/scene_lighting.hpp"
#include "trace/lit_shapes.hpp"

namespace tintype {

struct RaySettings {
    trace::Transport transport = trace::Transport::all;
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    trace::PathSettings paths{};
    std::optional<glm::dvec3> eye{};
};

// A RenderScene as rays meet it, with its lights.
std::unique_ptr<trace::LitShapes> shapes_for_rays(const LightingResources& resources, const RenderScene& render_scene,
                                                  const RaySettings& settings);

// Traced light takes ten times the memory for each pixel, so its tiles are smaller. It is 0 if the image needs none.
int traced_tile_side(glm::ivec2 size);

// How many photons resolve the caustics in so many pixels or texels.
int photons_for(double pixels);

}  // namespace tintype
