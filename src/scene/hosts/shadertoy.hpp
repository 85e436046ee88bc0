#pragma once

#include "scene/pipeline.hpp"
#include "scene/user_shader.hpp"

namespace tintype {

// The passes that a `shadertoy` effect stands for. Throws bad input for a pass without its main function.
Pipeline shadertoy_pipeline(const Shadertoy& toy, Inputs& files);

}  // namespace tintype
