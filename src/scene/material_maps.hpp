#pragma once

#include "scene/material.hpp"

// The textures that a built-in material can have. Shaders, rays, patches and `info` all work from this one list.
namespace tintype {

enum class MapId {
    base,
    emissive,
    normal,
    bump,
    parallax,
    displacement,
    lightmap,
    metallic_roughness,
    occlusion,
    specular,
    specular_color,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_color,
    sheen_roughness,
    transmission,
    thickness,
    diffuse_transmission,
    diffuse_transmission_color,
    iridescence,
    iridescence_thickness,
    anisotropy,
    reflection,
    count
};

enum class MapKind { color_and_alpha, color, data, light };  // A lightmap uses the second texture coordinates.

// One of those places. Shaders read it through a function of this name, which returns white if the slot is empty. See
// shaders/materials/maps.glsl.
struct MapSlot {
    std::string name;
    const OptionalTexture& texture;
    MapKind kind = MapKind::data;
    MapId id = MapId::count;
};

std::vector<MapSlot> map_slots(const Material& material);

// Those slots that a model may fill, with their keys in a scene.
std::vector<std::pair<std::string, OptionalTexture*>> maps_of(Material& material);

}  // namespace tintype
