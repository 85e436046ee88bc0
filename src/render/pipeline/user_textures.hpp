#pragma once

#include "render/pipeline/shader_resources.hpp"
#include "scene/user_shader.hpp"

namespace tintype {

// A scene's texture in the form that a sampler needs. Throws bad input if it cannot take that form.
gl::BoundTexture user_texture(const Texture& texture, const gl::Variable& sampler, ColorSpace color_space,
                              const ShaderResources& resources);

// A texture of zeros. For a shadow sampler, it holds the farthest depth.
gl::BoundTexture blank_texture(const gl::Variable& sampler, RenderContext& gpu);

}  // namespace tintype
