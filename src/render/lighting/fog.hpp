#pragma once

#include "render/core/shader_options.hpp"
#include "scene/fog.hpp"

namespace tintype {

// What shaders/outputs/fogged.glsl needs.
void add_fog(ShaderOptions& options, const std::optional<Fog>& fog);

}  // namespace tintype
