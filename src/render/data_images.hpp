#pragma once

#include "render/rendering.hpp"
#include "render/stage.hpp"

namespace tintype {

// As large as the view, which should be of one sample.
DataImages render_data_images(Workshop& workshop, const Stage& stage, const View& view);

}  // namespace tintype
