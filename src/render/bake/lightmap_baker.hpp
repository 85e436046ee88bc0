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

// Bakes the lights whose shadow is "baked", for this job alone. The result is empty if there are none.
SceneLightmaps bake_scene_lights(SceneBuilder& builder, const LightingResources& resources,
                                 const SceneSnapshot& snapshot, const Viewpoint& camera);

}  // namespace tintype
