#pragma once

#include "render/core/render_scene.hpp"
#include "render/drawables/lightmap_binder.hpp"

namespace tintype {

// Turns snapshots into RenderScenes: it uploads meshes and textures, and makes the drawables.
class SceneBuilder {
public:
    SceneBuilder(RenderContext& gpu, Inputs& files, MeshCache& meshes, TextureLoader& textures)
        : gpu_(gpu), files_(files), meshes_(meshes), textures_(textures) {}

    // The level of detail suits `camera` with an image `height` pixels high. Materials may read `outputs`. `snapshot`
    // must outlive the result.
    std::unique_ptr<const RenderScene> build(const SceneSnapshot& snapshot, const Viewpoint& camera, int height,
                                             const PassOutputs& outputs, const SceneLightmaps& lightmaps = {});

    ShaderResources resources_of(const Scene& scene, const PassOutputs& outputs) {
        return {gpu_, files_, meshes_, textures_, user_shaders_, scene, outputs};
    }
    UserShaderState& user_shaders() { return user_shaders_; }
    Inputs& files() { return files_; }
    TextureLoader& textures() { return textures_; }

private:
    RenderContext& gpu_;
    Inputs& files_;
    MeshCache& meshes_;
    TextureLoader& textures_;
    UserShaderState user_shaders_;
};

}  // namespace tintype
