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

struct BakePlan {
    BakeSettings settings{};
    std::vector<LightmapGroup> groups{};
};

// Returns each group's lightmap, bottom row first: the light that a white Lambertian surface reflects.
std::vector<ImageF> bake_lightmaps(const LightingResources& resources, const SceneSnapshot& snapshot,
                                   const Viewpoint& camera, const PassOutputs& outputs, const BakePlan& plan);

// The lights whose shadow is "baked", and the instances that they reach. There are no groups without such lights.
// It needs no driver, and throws bad input for lightmaps that are too large.
BakePlan plan_baked_lights(const SceneSnapshot& snapshot);

// Bakes those lights for this job alone.
SceneLightmaps bake_scene_lights(const LightingResources& resources, const SceneSnapshot& snapshot,
                                 const Viewpoint& camera, const PassOutputs& outputs);

}  // namespace tintype
