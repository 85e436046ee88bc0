#pragma once

#include "render/workshop.hpp"
#include "scene/material.hpp"

namespace tintype {

enum class MapKind { color_and_alpha, color, data, light };  // Light lies on the second texture coordinates.

// A place in a material that may hold a texture. Shaders read it through a function of this name, which gives white
// when it is empty (see shaders/materials/maps.glsl).
struct MapSlot {
    std::string name;
    const OptionalTexture& texture;
    MapKind kind = MapKind::data;
};

std::vector<MapSlot> map_slots(const Material& material);

// Throws bad input unless it is there.
const gl::Texture& named_texture(const std::string& name, const std::map<std::string, gl::Texture>& textures,
                                 const SourceLocation& location);

TexelOptions texel_options(const ImageTexture& image, MapKind kind, Encoding encoding);

// Generates the slots' functions and binds their textures. Returns whether any lets the background through.
bool add_maps(ShaderOptions& options, const std::vector<MapSlot>& slots, Workshop& workshop);

}  // namespace tintype
