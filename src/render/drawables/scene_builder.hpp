#pragma once

#include "render/core/render_scene.hpp"
#include "render/drawables/lightmap_binder.hpp"

namespace tintype {

// Turns snapshots into RenderScenes: it runs the compute shaders, uploads meshes and textures, and makes the drawables.
class SceneBuilder {
public:
    SceneBuilder(RenderContext& gpu, Inputs& files, MeshCache& meshes, TextureLoader& textures,
                 const ImageSettings& image)
        : gpu_(gpu), files_(files), meshes_(meshes), textures_(textures), image_(image) {}

    // The level of detail suits `camera` with an image `height` pixels high. `snapshot` must outlive the result.
    std::unique_ptr<const RenderScene> build(const SceneSnapshot& snapshot, const Viewpoint& camera, int height,
                                             const SceneLightmaps& lightmaps = {});

    ShaderResources resources_of(const RenderScene& render_scene) {
        return {gpu_, files_, meshes_, textures_, user_textures_, render_scene.compute};
    }
    const ImageSettings& image() const { return image_; }

private:
    RenderContext& gpu_;
    Inputs& files_;
    MeshCache& meshes_;
    TextureLoader& textures_;
    ImageSettings image_;
    std::map<std::string, gl::Texture> user_textures_;
};

}  // namespace tintype
