#pragma once

#include "render/materials/built_in.hpp"

namespace tintype {

// For each part, its baked light or nothing. With `for_baking`, parts only get their lightmap coordinates.
struct SceneLightmaps {
    std::vector<gl::Texture> baked{};
    bool for_baking = false;
};

bool takes_lightmap(const MeshInstance& instance);

// Gives parts their second texture coordinates, and the lightmaps that are not their material's.
class LightmapFitter {
public:
    LightmapFitter(const SceneSnapshot& snapshot, const SceneLightmaps& lightmaps, Workshop& workshop);

    void fit(const MeshInstance& original, InstanceSetup& setup);

private:
    const SceneLightmaps& lightmaps_;
    Workshop& workshop_;
    std::map<const MeshInstance*, glm::vec4> cells_;
    std::map<std::string, MeshPtr> meshes_;
};

}  // namespace tintype
