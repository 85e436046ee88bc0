#pragma once

#include "render/user_shaders/shader_resources.hpp"

// Textures for users' samplers. Each function throws bad input if the texture cannot take the sampler's form.
namespace tintype {

constexpr int pattern_side = 1024;  // In texels. A pattern is drawn into a square texture for a user's sampler.

struct TextureUse {
    ColorSpace color_space = ColorSpace::display;
    bool is_top_down = false;  // As in Vulkan, where v = 0 is the top.
    SamplerChoice sampler{};
};

// A file or a pattern.
gl::BoundTexture user_texture(const Texture& texture, const gl::Variable& sampler, const TextureUse& use,
                              const ShaderResources& resources);

// A target, or one of the renderer's images, which is blank until it is drawn. `reference` is the texture that names
// it.
gl::BoundTexture stored_texture(const StoredTexture& stored, const Texture& reference, const gl::Variable& sampler,
                                const TextureUse& use, const ShaderResources& resources);

// For "@material.NAME". A map that the material lacks is white, or for normals flat.
gl::BoundTexture material_texture(const Material& material, const Texture& reference, const gl::Variable& sampler,
                                  TextureUse use, const ShaderResources& resources);

// A texture of zeros. For a shadow sampler, it holds the farthest depth.
gl::BoundTexture blank_texture(const gl::Variable& sampler, const ShaderResources& resources);

}  // namespace tintype
