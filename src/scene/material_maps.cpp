#include "scene/material_maps.hpp"

#include <algorithm>

namespace tintype {

std::vector<MapSlot> map_slots(const Material& material) {
    using enum MapId;
    std::vector<MapSlot> slots;
    const auto add = [&](MapId id, const char* name, const OptionalTexture& texture, MapKind kind = MapKind::data) {
        slots.push_back({name, texture, kind, id});
    };
    // Premultiplying would lose the colour of texels whose alpha is 0.
    const bool shows_every_texel = material.alpha_mode == AlphaMode::opaque ||
                                   (material.alpha_mode == AlphaMode::mask && material.alpha_cutoff == 0);
    add(base, "base_map", material.texture, shows_every_texel ? MapKind::color : MapKind::color_and_alpha);
    static const Lit unlit;
    const Lit& lit = material.lit() != nullptr ? *material.lit() : unlit;
    add(emissive, "emissive_map", lit.emissive_map, MapKind::color);
    add(normal, "normal_map", lit.normal_map);
    add(bump, "bump_map", lit.bump_map);
    if (lit.parallax) add(parallax, "parallax_map", lit.parallax->height);
    if (lit.displacement) add(displacement, "displacement_map", lit.displacement->height);
    if (lit.lightmap) add(lightmap, "lightmap", lit.lightmap, MapKind::light);
    if (const auto* phong = material.as<Phong>();
        phong != nullptr && phong->reflection_map && !std::holds_alternative<CubeTexture>(phong->reflection_map->type))
        add(reflection, "reflection_map", phong->reflection_map, MapKind::color);

    const auto* pbr = material.as<Pbr>();
    if (pbr == nullptr) return slots;
    add(metallic_roughness, "metallic_roughness_map", pbr->metallic_roughness_map);
    add(occlusion, "occlusion_map", pbr->occlusion_map);
    add(specular, "specular_map", pbr->specular.map);
    add(specular_color, "specular_color_map", pbr->specular_color_map, MapKind::color);
    add(clearcoat, "clearcoat_map", pbr->clearcoat.map);
    add(clearcoat_roughness, "clearcoat_roughness_map", pbr->clearcoat_roughness.map);
    add(clearcoat_normal, "clearcoat_normal_map", pbr->clearcoat_normal_map);
    add(sheen_color, "sheen_color_map", pbr->sheen_color_map, MapKind::color);
    add(sheen_roughness, "sheen_roughness_map", pbr->sheen_roughness.map);
    add(transmission, "transmission_map", pbr->transmission.map);
    add(thickness, "thickness_map", pbr->thickness.map);
    add(diffuse_transmission, "diffuse_transmission_map", pbr->diffuse_transmission.map);
    add(diffuse_transmission_color, "diffuse_transmission_color_map", pbr->diffuse_transmission_color_map,
        MapKind::color);
    add(iridescence, "iridescence_map", pbr->iridescence.map);
    add(iridescence_thickness, "iridescence_thickness_map", pbr->iridescence_thickness_map);
    add(anisotropy, "anisotropy_map", pbr->anisotropy.map);
    return slots;
}

std::vector<std::pair<std::string, OptionalTexture*>> maps_of(Material& material) {
    constexpr std::array only_in_scenes{MapId::parallax, MapId::displacement, MapId::lightmap, MapId::reflection};
    std::vector<std::pair<std::string, OptionalTexture*>> maps;
    for (const MapSlot& slot : map_slots(material))
        if (slot.id == MapId::base || (material.lit() != nullptr && std::ranges::count(only_in_scenes, slot.id) == 0))
            maps.emplace_back(slot.id == MapId::base ? "texture" : slot.name,
                              const_cast<OptionalTexture*>(&slot.texture));  // It is a member of `material`.
    return maps;
}

}  // namespace tintype
