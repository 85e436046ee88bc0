#pragma once

#include "render/core/readback.hpp"
#include "render/core/rendering.hpp"
#include "render/core/view.hpp"
#include "render/effects/picture.hpp"
#include "render/pipeline/lit_scene.hpp"

namespace tintype {

// What effects know about the tile that they work on. Depth, normals and motion are drawn only if an effect asks.
class EffectContext {
public:
    struct Sources {
        std::function<Aovs()> aovs;
        std::function<ImageF(double shutter)> motion_vectors;  // See render_motion_vectors().
        std::string sequence_key{};                            // See World::sequence_key().
    };

    EffectContext(const DrawResources& draw_resources, const RenderScene& of_scene, const View& of_tile,
                  Sources sources)
        : gpu(draw_resources.gpu), resources(draw_resources), render_scene(of_scene), snapshot(of_scene.snapshot),
          view(of_tile), sources_(std::move(sources)) {}

    bool is_tile() const { return view.whole_size != view.size; }
    const Aovs& aovs();
    ImageF motion_vectors(double shutter) const { return sources_.motion_vectors(shutter); }
    const std::string& sequence_key() const { return sources_.sequence_key; }

    // Both flip the rows, because an image starts at the top and a texture at the bottom.
    gl::Texture upload(const ImageF& image) { return upload_image(gpu, image.clone(), false); }
    ImageF download(const gl::Texture& texture, bool is_clamped = true);

    // For users' shaders: the depth in all three channels, or else the normals.
    gl::Texture data_texture(bool depth);

    // What shaders/effects/common.glsl needs.
    ShaderOptions shader_options(const Picture& picture, bool with_normal_depth = false);

    // Runs a shader of shaders/effects into a texture of the tile's size.
    gl::Texture run(const std::string& shader, const ShaderOptions& options);

    RenderContext& gpu;
    const DrawResources resources;
    const RenderScene& render_scene;
    const SceneSnapshot& snapshot;
    const View& view;                               // Through the centres of the tile's pixels.
    bool awaits_background = false;                 // The background goes in after the current effect.
    std::map<std::string, Picture> named_pictures;  // The results of the named effects so far.
    std::optional<Picture> first_picture;  // Before any effect. It is kept only if a user's effect refers to it.

private:
    gl::Texture upload_data(const std::function<glm::vec4(std::size_t pixel)>& texel);

    Sources sources_;
    std::optional<Aovs> aovs_;
    gl::Texture normal_depth_;
};

}  // namespace tintype
