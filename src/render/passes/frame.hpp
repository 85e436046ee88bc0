#pragma once

#include "render/passes/scene_lighting.hpp"

#include <limits>

namespace tintype {

// For a frame that is a part of a user's pipeline.
struct FrameOptions {
    gl::Texture depth{};  // A depth buffer to draw into, in place of a cleared one.
    bool has_sky = true;
    std::optional<gl::Cull> cull{};
    glm::vec2 polygon_offset{0};
    // The numbers of the instances to draw. The others still cast shadows, and show in mirrors.
    int first = 0;
    int last = std::numeric_limits<int>::max();

    Drawables visible(const RenderScene& render_scene, const View& view) const;
};

// A colour of zeros, with `depth` or else a cleared depth buffer.
gl::Target cleared_target(RenderContext& gpu, const View& view, const gl::Texture& depth = {});
Pass forward_pass(const SceneLighting& lighting, const View& view, const gl::Target& target,
                  const FrameOptions& options);

// Draws one sample of one view, as linear premultiplied colour and depth. A background colour or image is added later.
gl::Target render_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                       const View& view, const FrameOptions& options = {});

// Draws the nearest surface at each pixel without lighting it, with its depth. Output::data gives its normal and its
// instance's number, which is 0 where there is none. Output::shadow leaves the colour at 0.
gl::Target render_surface_data(RenderContext& gpu, const RenderScene& render_scene, const View& view,
                               Output output = Output::data, const FrameOptions& options = {});

// Whether objects would show in this view, but shadow catchers hide them all. It draws up to two frames.
bool is_hidden_by_catchers(RenderContext& gpu, const RenderScene& render_scene, const View& view);

}  // namespace tintype
