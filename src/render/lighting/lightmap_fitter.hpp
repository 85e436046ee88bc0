#pragma once

#include "render/materials/built_in.hpp"

namespace tintype {

// For each part, its baked light or nothing. With `for_baking`, parts only get their lightmap coordinates.
struct StageLightmaps {
    std::vector<gl::Texture> baked{};
    bool for_baking = false;
};

bool takes_lightmap(const Part& part);

// Gives parts their second texture coordinates, and the lightmaps that are not their material's.
class LightmapFitter {
public:
    LightmapFitter(const Pose& pose, const StageLightmaps& lightmaps, Workshop& workshop);

    void fit(const Part& original, PartSetup& setup);

private:
    const StageLightmaps& lightmaps_;
    Workshop& workshop_;
    std::map<const Part*, glm::vec4> cells_;
    std::map<std::string, MeshPtr> meshes_;
};

}  // namespace tintype
