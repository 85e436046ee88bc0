#pragma once

#include "render/core/pass_outputs.hpp"
#include "render/textures/texture_loader.hpp"
#include "scene/material_maps.hpp"

namespace tintype {

struct MapImage {
    gl::Texture texture;
    Sampler sampler;
    bool translucent;  // If so, its colours are premultiplied.
};

// The texture of a filled slot. There is none for a procedural one.
std::optional<MapImage> map_image(const MapSlot& slot, TextureLoader& textures, const PassOutputs& outputs);

// From a mesh's texture coordinates to the texture's own.
glm::dmat3x2 uv_matrix(const Texture& texture);

TexelOptions texel_options(const ImageTexture& image, MapKind kind, Encoding encoding);

// Generates the slots' GLSL functions and binds their textures. Returns whether any texture is translucent.
bool add_maps(ShaderOptions& options, const std::vector<MapSlot>& slots, TextureLoader& textures,
              const PassOutputs& outputs);

// The same for a lightmap that was baked in this job, and so has no file.
void add_baked_lightmap(ShaderOptions& options, const gl::Texture& lightmap);

}  // namespace tintype
