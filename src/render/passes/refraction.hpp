#pragma once

#include "render/core/drawable.hpp"

namespace tintype {

// Copies what has been drawn so far, for refracting surfaces to read.
gl::Target copy_of(RenderContext& gpu, const gl::Target& target);

// Binds that copy for shaders/materials/reflection_refraction.glsl, with mip levels if any of `drawables` is rough.
void bind_scene_behind(ShaderOptions& options, RenderContext& gpu, const gl::Target& copy, const Drawables& drawables);

}  // namespace tintype
