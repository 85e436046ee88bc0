#pragma once

#include "render/core/render_scene.hpp"
#include "render/core/rendering.hpp"

namespace tintype {

// The AOVs have the view's size. The view should have no jitter.
Aovs render_aovs(RenderContext& gpu, const RenderScene& render_scene, const View& view, OptionalAovs optional = {});

}  // namespace tintype
