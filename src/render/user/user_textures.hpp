#pragma once

#include "render/workshop.hpp"
#include "scene/user_shader.hpp"

namespace tintype {

// A scene's texture in the form that a sampler needs. Throws bad input if it cannot take that form.
gl::BoundTexture user_texture(const Texture& texture, const gl::Variable& sampler, ColorSpace color_space,
                              Workshop& workshop);

// Of zeros, or for a shadow sampler of the farthest depth.
gl::BoundTexture blank_texture(const gl::Variable& sampler, Workshop& workshop);

}  // namespace tintype
