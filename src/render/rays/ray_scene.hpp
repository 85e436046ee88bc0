#pragma once

#include "render/passes/scene_lighting.hpp"
#include "trace/integrator.hpp"

namespace tintype {

struct RaySettings {
    trace::Transport transport = trace::Transport::all;
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    trace::IntegratorSettings integrator{};
};

// A RenderScene as rays meet it, with its lights.
class RayScene {
public:
    RayScene(const LightingResources& resources, const RenderScene& render_scene, const RaySettings& settings);

    const trace::Scene scene;
    const trace::Integrator integrator;
};

// Traced light takes ten times the memory for each pixel, so its tiles are smaller. It is 0 if the image needs none.
int traced_tile_side(glm::ivec2 size);

// How many photons resolve the caustics in so many pixels or texels.
int photons_for(double pixels);

}  // namespace tintype
