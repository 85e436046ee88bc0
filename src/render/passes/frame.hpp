#pragma once

#include "render/passes/scene_lighting.hpp"

namespace tintype {

// Draws one sample of one view, as linear premultiplied colour and depth. A background colour or image is added later.
gl::Target render_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                       const View& view);

// Draws the nearest surface at each pixel without lighting it, with its depth. Output::data gives its normal and its
// instance's number, which is 0 where there is none.
gl::Target render_surface_data(RenderContext& gpu, const RenderScene& render_scene, const View& view,
                               Output output = Output::data);

}  // namespace tintype
