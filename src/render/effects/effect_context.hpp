#pragma once

#include "render/core/rendering.hpp"
#include "render/core/view.hpp"
#include "render/effects/picture.hpp"
#include "render/pipeline/shader_resources.hpp"

namespace tintype {

// A Shadertoy's buffers after one frame. They are cached, so that the next frame of a sequence need not start from 0.
struct ShadertoyBufferState {
    int frame = -1;
    std::array<gl::Texture, 4> textures{};
};
using ShadertoyCache = Cache<ShadertoyBufferState>;

// What effects know about the tile that they work on. Depth, normals and motion are drawn only if an effect asks.
class EffectContext {
public:
    struct Sources {
        std::function<Aovs()> aovs;
        std::function<ImageF(double shutter)> motion_vectors;  // See render_motion_vectors().
    };

    EffectContext(const ShaderResources& shader_resources, ShadertoyCache& cache, const SceneSnapshot& of_scene,
                  const View& of_tile, Sources sources, Rendering& result)
        : gpu(shader_resources.gpu), resources(shader_resources), shadertoy_cache(cache), snapshot(of_scene),
          view(of_tile), sources_(std::move(sources)), result_(result) {}

    bool is_tile() const { return view.whole_size != view.size; }
    const Aovs& aovs();
    ImageF motion_vectors(double shutter) const { return sources_.motion_vectors(shutter); }

    // Both flip the rows, because an image starts at the top and a texture at the bottom.
    gl::Texture upload(const ImageF& image, bool with_mips = false);
    ImageF download(const gl::Texture& texture);

    // For users' shaders: the depth in all three channels, or else the normals.
    gl::Texture data_texture(bool depth);

    // What shaders/effects/common.glsl needs.
    ShaderOptions shader_options(const gl::Texture& image, bool with_normal_depth = false);

    // Runs a shader of shaders/effects into a texture of the tile's size.
    gl::Texture run(const std::string& shader, const ShaderOptions& options);

    RenderContext& gpu;
    const ShaderResources resources;
    ShadertoyCache& shadertoy_cache;
    const SceneSnapshot& snapshot;
    const View& view;                       // Through the centres of the tile's pixels.
    bool awaits_background = false;         // The background goes in after the current effect.
    std::map<std::string, Picture> passes;  // The results of the named effects so far.

private:
    gl::Texture upload_data(const std::function<glm::vec4(std::size_t pixel)>& texel);

    Sources sources_;
    Rendering& result_;
    std::optional<Aovs> aovs_;
    gl::Texture normal_depth_;
};

}  // namespace tintype
