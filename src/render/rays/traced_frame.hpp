#pragma once

#include "render/passes/frame.hpp"
#include "render/rays/fragments.hpp"

// The passes of one sample whose light is traced. Rays find reflections and refractions, so those need none.
namespace tintype {

// A colour, and then the attachments of shaders/outputs/traced.glsl.
gl::Target cleared_traced_target(RenderContext& gpu, const View& view, const gl::Texture& depth = {});
DrawnSample read_sample(gl::Device& device, const gl::Target& target);

// Draws everything but users' blended programs.
DrawnSample draw_traced_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                             const View& view, const FrameOptions& options);

// Those may blend display values, so they need the finished light beneath them.
bool is_drawn_over_traced_light(const Drawable& drawable);

// Draws them over a copy of `image`, whose rows run from the bottom.
gl::Target draw_over_traced_light(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                                  const View& view, const ImageF& image, const FrameOptions& options);

}  // namespace tintype
