#pragma once

#include "render/passes/scene_lighting.hpp"

namespace tintype {

// One sample of one view: linear, premultiplied colour, with its depth. A background colour or image is not in it.
gl::Target render_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                       const View& view);

// The nearest surface at each pixel: its normal and its part's number (from 1; 0 for none), with its depth.
gl::Target render_surface_data(RenderContext& gpu, const RenderScene& render_scene, const View& view,
                               Output output = Output::data);

}  // namespace tintype
