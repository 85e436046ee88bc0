#pragma once

#include "render/picture.hpp"
#include "render/rendering.hpp"
#include "render/view.hpp"
#include "render/workshop.hpp"

namespace tintype {

// What effects may know of the tile that they work on. Depth, normals and motion are drawn only if one asks.
class EffectContext {
public:
    struct Sources {
        std::function<Aovs()> data;
        // For each pixel: half of its way during a shutter of this many seconds, in pixels with y up; and its depth.
        std::function<ImageF(double)> motion;
    };

    EffectContext(Workshop& tools, const SceneSnapshot& of_scene, const View& seen, Sources sources,
                  Rendering& findings)
        : workshop(tools), snapshot(of_scene), view(seen), sources_(std::move(sources)), findings_(findings) {}

    bool is_tile() const { return view.whole_size != view.size; }
    const Aovs& data();
    ImageF motion(double shutter) const { return sources_.motion(shutter); }

    // Images have their top row first, and textures their bottom row.
    gl::Texture upload(const ImageF& image, bool with_mips = false);
    ImageF download(const gl::Texture& texture);  // Made finite.

    // For users' shaders: depth in all three channels, or normals.
    gl::Texture data_texture(bool depth);

    // What shaders/effects/common.glsl needs. `with_surfaces` adds depth and normals.
    ShaderOptions shader_options(const gl::Texture& image, bool with_surfaces = false);

    // Runs a shader of shaders/effects into a texture of the tile's size.
    gl::Texture run(const std::string& shader, const ShaderOptions& options);

    Workshop& workshop;
    const SceneSnapshot& snapshot;
    const View& view;  // Of the tile's pixel centres.
    bool awaits_background = false;
    std::map<std::string, Picture> passes;  // The results of named effects.

private:
    gl::Texture upload_data(const std::function<glm::vec4(std::size_t pixel)>& texel);

    Sources sources_;
    Rendering& findings_;
    std::optional<Aovs> data_;
    gl::Texture surfaces_;
};

}  // namespace tintype
