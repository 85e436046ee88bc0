#pragma once

#include "render/render_scene.hpp"

namespace tintype {

// The parts that share one lightmap, by their index in the pose.
using LightmapGroup = std::vector<std::size_t>;

struct BakeSettings {
    std::vector<Light> lights{};  // All of them cast shadows.
    std::optional<Environment> environment{};
    int samples = 64;
    std::optional<int> resolution{};  // Of the largest surface's lightmap.
};

// For each group, the light that a white matte surface returns; bottom row first. The stage must be made for baking.
std::vector<ImageF> bake_lightmaps(Workshop& workshop, const RenderScene& render_scene,
                                   const std::vector<LightmapGroup>& groups, const BakeSettings& settings);

bool is_baked(const Light& light);

// For the lights whose shadow is "baked". Empty if there are none.
SceneLightmaps bake_scene_lights(Workshop& workshop, const SceneSnapshot& snapshot, const Viewpoint& camera);

}  // namespace tintype
