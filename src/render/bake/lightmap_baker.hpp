#pragma once

#include "render/drawables/scene_builder.hpp"
#include "render/passes/scene_lighting.hpp"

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
std::vector<ImageF> bake_lightmaps(const LightingResources& resources, const RenderScene& render_scene,
                                   const std::vector<LightmapGroup>& groups, const BakeSettings& settings);

// For the lights whose shadow is "baked". Empty if there are none.
SceneLightmaps bake_scene_lights(SceneBuilder& builder, const LightingResources& resources,
                                 const SceneSnapshot& snapshot, const Viewpoint& camera);

}  // namespace tintype
