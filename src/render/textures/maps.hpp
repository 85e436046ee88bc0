#pragma once

#include "render/core/pass_outputs.hpp"
#include "render/textures/texture_loader.hpp"

namespace tintype {

enum class MapKind { color_and_alpha, color, data, light };  // A lightmap uses the second texture coordinates.

// One of the textures that a material can have. Shaders read it through a function of this name, which returns white if
// the slot is empty. See shaders/materials/maps.glsl.
struct MapSlot {
    std::string name;
    const OptionalTexture& texture;
    MapKind kind = MapKind::data;
    std::optional<Macro> macro{};  // Defined if the slot is filled, for shaders that need to know.
};

std::vector<MapSlot> map_slots(const Material& material);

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
