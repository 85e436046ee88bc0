#pragma once

#include "render/workshop.hpp"
#include "scene/material.hpp"

namespace tintype {

enum class MapKind { color_and_alpha, color, data };

// A place in a material that may hold a texture. Shaders read it through a function of this name, which gives white
// when it is empty (see shaders/materials/maps.glsl).
struct MapSlot {
    std::string name;
    const OptionalTexture& texture;
    MapKind kind;
};

std::vector<MapSlot> map_slots(const Material& material);

TexelOptions texel_options(const ImageTexture& image, MapKind kind, Encoding encoding);

// Generates the slots' functions and binds their textures. Returns whether any lets the background through.
bool add_maps(Recipe& recipe, const std::vector<MapSlot>& slots, Workshop& workshop);

}  // namespace tintype
