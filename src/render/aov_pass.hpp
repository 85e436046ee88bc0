#pragma once

#include "render/render_scene.hpp"
#include "render/rendering.hpp"

namespace tintype {

// As large as the view, which should be of one sample.
Aovs render_aovs(Workshop& workshop, const RenderScene& render_scene, const View& view);

}  // namespace tintype
