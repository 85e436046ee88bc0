#pragma once

#include "render/lighting/light_rig.hpp"

namespace tintype {

// One sample of one view: linear, premultiplied colour, with its depth. A background colour or image is not in it.
gl::Target render_view(Workshop& workshop, const Stage& stage, const LightRig& rig, const View& view);

// The nearest surface at each pixel: its normal and its part's number (from 1; 0 for none), with its depth.
gl::Target render_view_data(Workshop& workshop, const Stage& stage, const View& view, Output output = Output::data);

}  // namespace tintype
