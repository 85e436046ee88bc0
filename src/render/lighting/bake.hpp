#pragma once

#include "render/stage.hpp"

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
std::vector<ImageF> bake_lightmaps(Workshop& workshop, const Stage& stage, const std::vector<LightmapGroup>& groups,
                                   const BakeSettings& settings);

bool is_baked(const Light& light);

// For the lights whose shadow is "baked". Empty if there are none.
StageLightmaps bake_on_the_spot(Workshop& workshop, const Pose& pose, const Viewpoint& camera);

}  // namespace tintype
