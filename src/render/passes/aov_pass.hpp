#pragma once

#include "render/core/render_scene.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// As large as the view, which should be of one sample.
Aovs render_aovs(RenderContext& gpu, const RenderScene& render_scene, const View& view);

}  // namespace tintype
