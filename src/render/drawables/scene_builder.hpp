#pragma once

#include "render/core/render_scene.hpp"
#include "render/drawables/lightmap_binder.hpp"

namespace tintype {

// Turns snapshots into RenderScenes: it uploads meshes and textures, and makes the drawables.
class SceneBuilder {
public:
    SceneBuilder(RenderContext& gpu, Inputs& files, MeshCache& meshes, TextureLoader& textures,
                 const ImageSettings& image)
        : gpu_(gpu), files_(files), meshes_(meshes), textures_(textures), image_(image) {}

    // The level of detail suits `camera` with an image `height` pixels high. `snapshot` must outlive the result.
    std::unique_ptr<const RenderScene> build(const SceneSnapshot& snapshot, const Viewpoint& camera, int height,
                                             const SceneLightmaps& lightmaps = {});

    // Gives the targets and buffers that a snapshot's materials may read.
    std::function<PassOutputs(const SceneSnapshot& snapshot, const Viewpoint& camera)> run_passes;

    ShaderResources resources_of(const Scene& scene, const PassOutputs& outputs) {
        return {gpu_, files_, meshes_, textures_, user_shaders_, scene, outputs};
    }
    UserShaderState& user_shaders() { return user_shaders_; }
    TextureLoader& textures() { return textures_; }
    const ImageSettings& image() const { return image_; }

private:
    RenderContext& gpu_;
    Inputs& files_;
    MeshCache& meshes_;
    TextureLoader& textures_;
    ImageSettings image_;
    UserShaderState user_shaders_;
};

}  // namespace tintype
