#pragma once

#include "render/drawables/scene_builder.hpp"
#include "render/passes/scene_lighting.hpp"

namespace tintype {

// The instances that share one lightmap, by their index in the snapshot.
using LightmapGroup = std::vector<std::size_t>;

struct BakeSettings {
    std::vector<Light> lights{};  // All of them cast shadows.
    std::optional<Environment> environment{};
    bool bounces = true;  // Otherwise it holds only what comes straight from those.
    std::optional<int> paths{};
    std::optional<int> resolution{};  // The width and height of the largest surface's lightmap.
};

// Returns each group's lightmap, bottom row first: the light that a white Lambertian surface reflects. The scene must
// have been built with SceneLightmaps::for_baking.
std::vector<ImageF> bake_lightmaps(const LightingResources& resources, TextureLoader& textures,
                                   const RenderScene& render_scene, const std::vector<LightmapGroup>& groups,
                                   const BakeSettings& settings);

// The lights whose shadow is "baked", and the instances that they reach. There are no groups without such lights.
struct BakePlan {
    BakeSettings settings{};
    std::vector<LightmapGroup> groups{};
};

// It needs no driver, and throws bad input for lightmaps that are too large.
BakePlan plan_baked_lights(const SceneSnapshot& snapshot);

// Bakes those lights for this job alone.
SceneLightmaps bake_scene_lights(const ShaderResources& shading, const LightingResources& resources,
                                 const SceneSnapshot& snapshot, const Viewpoint& camera, const PassOutputs& outputs);

}  // namespace tintype
