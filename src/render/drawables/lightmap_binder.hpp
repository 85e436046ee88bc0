#pragma once

#include "render/drawables/built_in_drawable.hpp"

namespace tintype {

struct SceneLightmaps {
    std::vector<gl::Texture> baked{};  // Baked in this job, for each instance of the snapshot. Any may be empty.
    bool for_baking = false;           // The scene is built to bake them, so every instance needs coordinates.
};

bool takes_lightmap(const MeshInstance& instance);

// Gives instances their lightmap coordinates, and binds the lightmaps that belong to the object, not to its material.
class LightmapBinder {
public:
    LightmapBinder(const SceneSnapshot& snapshot, const SceneLightmaps& lightmaps, TextureLoader& textures,
                   const PassOutputs& outputs);

    void bind(const MeshInstance& original, InstanceSetup& setup);

private:
    const SceneLightmaps& lightmaps_;
    TextureLoader& textures_;
    const PassOutputs& outputs_;
    std::map<const MeshInstance*, glm::vec4> cells_;  // See lightmap_atlas_cells().
    std::map<std::string, MeshPtr> meshes_;
};

}  // namespace tintype
