#include "regress/models/material_changes.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "regress/models/map_change.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// A material of any type as the widest one, so that one list of values and slots serves for all.
const Pbr& pbr_or_default(const Material& material) {
    static const Pbr none;
    return material.as<Pbr>() != nullptr ? *material.as<Pbr>() : none;
}

bool uses_alpha(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque;
}

glm::vec3 emission_of(const Pbr& pbr) {
    return pbr.emissive * float(pbr.emissive_strength);
}

struct MaterialValue {
    std::string_view key;
    std::vector<double> numbers;
    bool has_effect = true;
};

std::vector<MaterialValue> material_values(const Material& material) {
    const Pbr& pbr = pbr_or_default(material);
    const auto rgb = [](glm::vec3 color) { return std::vector<double>{color.r, color.g, color.b}; };
    const bool has_coat = pbr.clearcoat.value > 0, is_iridescent = pbr.iridescence.value > 0;
    const bool has_volume = pbr.thickness.value > 0 && pbr.transmission.value + pbr.diffuse_transmission.value > 0;
    const double least_thickness = pbr.iridescence_thickness[pbr.iridescence_thickness_map ? 0 : 1];
    return {{"color", rgb(material.color)},
            {"opacity", {uses_alpha(material) ? material.opacity : 1}},
            {"alpha_cutoff", {material.alpha_cutoff}, material.alpha_mode == AlphaMode::mask},
            {"metallic", {pbr.metallic}},
            {"roughness", {pbr.roughness}},
            {"emissive", rgb(emission_of(pbr))},
            {"normal_scale", {pbr.normal_scale}, pbr.normal_map.has_value()},
            {"bump_height", {pbr.bump_height}, pbr.bump_map.has_value()},
            {"occlusion_strength", {pbr.occlusion_strength}, pbr.occlusion_map.has_value()},
            {"ior", {pbr.ior}},
            {"specular", {pbr.specular.value}},
            {"specular_color", rgb(pbr.specular_color), pbr.specular.value > 0},
            {"clearcoat", {pbr.clearcoat.value}},
            {"clearcoat_roughness", {pbr.clearcoat_roughness.value}, has_coat},
            {"clearcoat_normal_scale", {pbr.clearcoat_normal_scale}, has_coat && pbr.clearcoat_normal_map},
            {"sheen_color", rgb(pbr.sheen_color)},
            {"sheen_roughness", {pbr.sheen_roughness.value}, pbr.sheen_color != glm::vec3(0)},
            {"transmission", {pbr.transmission.value}},
            {"attenuation_color", rgb(pbr.attenuation_color), has_volume},
            {"attenuation_distance", {pbr.attenuation_distance.value_or(0)}, has_volume},
            {"dispersion", {pbr.dispersion}, has_volume},
            {"diffuse_transmission", {pbr.diffuse_transmission.value}},
            {"diffuse_transmission_color", rgb(pbr.diffuse_transmission_color), pbr.diffuse_transmission.value > 0},
            {"iridescence", {pbr.iridescence.value}},
            {"iridescence_ior", {pbr.iridescence_ior}, is_iridescent},
            {"iridescence_thickness", {least_thickness, pbr.iridescence_thickness[1]}, is_iridescent},
            {"anisotropy", {pbr.anisotropy.value}},
            {"anisotropy_rotation", {pbr.anisotropy_rotation}, pbr.anisotropy.value > 0}};
}

struct MapReading {
    std::string_view key;
    const Texture* texture;
    MapUse use;
};

// The channels are those that the glTF specification and its extensions give to each slot.
std::vector<MapReading> map_readings(const Material& material) {
    const Pbr& pbr = pbr_or_default(material);
    std::vector<MapReading> readings;
    const auto add = [&](std::string_view key, const OptionalTexture& map, std::string_view letters, bool has_effect) {
        const auto has = [&](char letter) { return has_effect && letters.find(letter) != std::string_view::npos; };
        const MapUse use{.image = map ? std::get_if<ImageTexture>(&map->type) : nullptr,
                         .channels = {has('r'), has('g'), has('b'), has('a')},
                         .is_color = key == "texture" || key == "emissive_map" || key.ends_with("color_map"),
                         .alpha_hides_color = key == "texture" && uses_alpha(material),
                         .neutral = key.ends_with("normal_map") ? glm::vec4(128, 128, 255, 255)
                                    : key == "anisotropy_map"   ? glm::vec4(255, 128, 255, 255)
                                                                : glm::vec4(255)};
        readings.push_back({key, use.image != nullptr ? &*map : nullptr, use});
    };
    const bool has_coat = pbr.clearcoat.value > 0, has_sheen = pbr.sheen_color != glm::vec3(0);
    const bool is_iridescent = pbr.iridescence.value > 0, is_translucent = pbr.diffuse_transmission.value > 0;
    add("texture", material.texture, uses_alpha(material) ? "rgba" : "rgb", true);
    add("emissive_map", pbr.emissive_map, "rgb", emission_of(pbr) != glm::vec3(0));
    add("normal_map", pbr.normal_map, "rgb", true);
    add("bump_map", pbr.bump_map, "rgb", true);
    add("metallic_roughness_map", pbr.metallic_roughness_map,
        std::string(pbr.roughness > 0 ? "g" : "") + (pbr.metallic > 0 ? "b" : ""), true);
    add("occlusion_map", pbr.occlusion_map, "r", true);
    add("specular_map", pbr.specular.map, "a", pbr.specular.value > 0);
    add("specular_color_map", pbr.specular_color_map, pbr.glossiness_in_specular_map ? "rgba" : "rgb", true);
    add("clearcoat_map", pbr.clearcoat.map, "r", has_coat);
    add("clearcoat_roughness_map", pbr.clearcoat_roughness.map, "g", has_coat);
    add("clearcoat_normal_map", pbr.clearcoat_normal_map, "rgb", has_coat);
    add("sheen_color_map", pbr.sheen_color_map, "rgb", has_sheen);
    add("sheen_roughness_map", pbr.sheen_roughness.map, "a", has_sheen);
    add("transmission_map", pbr.transmission.map, "r", pbr.transmission.value > 0);
    add("thickness_map", pbr.thickness.map, "g", pbr.thickness.value > 0);
    add("diffuse_transmission_map", pbr.diffuse_transmission.map, "a", is_translucent);
    add("diffuse_transmission_color_map", pbr.diffuse_transmission_color_map, "rgb", is_translucent);
    add("iridescence_map", pbr.iridescence.map, "r", is_iridescent);
    add("iridescence_thickness_map", pbr.iridescence_thickness_map, "g", is_iridescent);
    add("anisotropy_map", pbr.anisotropy.map, "rgb", pbr.anisotropy.value > 0);
    return readings;
}

std::string numbers_text(const std::vector<double>& numbers) {
    const auto texts = vector_of(numbers, [](double number) { return fmt::format("{:.5g}", number); });
    return texts.size() > 1 ? '(' + join(texts, ", ") + ')' : texts[0];
}

// It is equal for two uses that read the same values.
std::string map_use_key(const MapUse& use) {
    const std::string image = use.image == nullptr
                                  ? fmt::format("{} {}", use.neutral.r, use.neutral.g)
                                  : fmt::format("{} {} {} {}", use.image->from_model.hash, use.image->swizzle,
                                                use.image->flip.value_or(true), use.image->heeds_color_space);
    return fmt::format("[{} {:d}{:d}{:d}{:d} {:d}{:d}]", image, use.channels.r, use.channels.g, use.channels.b,
                       use.channels.a, use.is_color, use.alpha_hides_color);
}

bool is_same_file(const MapUse& a, const MapUse& b) {
    return a.image != nullptr && b.image != nullptr && a.image->from_model.hash == b.image->from_model.hash;
}

}  // namespace

std::vector<std::string> material_value_changes(const Material& before, const Material& after, Leniency& leniency) {
    const auto type_of = [](const Material& material) {
        return material.as<Pbr>() != nullptr ? Pbr::type_name : Unlit::type_name;
    };
    if (before.type.index() != after.type.index())
        return {fmt::format("type {}, was {}", type_of(after), type_of(before))};

    std::vector<std::string> changes;
    const std::vector<MaterialValue> old_values = material_values(before), new_values = material_values(after);
    for (std::size_t i = 0; i < old_values.size(); ++i) {
        const MaterialValue &old = old_values[i], &now = new_values[i];
        if (!old.has_effect || !now.has_effect) continue;
        constexpr double four_decimals = 1e-4;  // As MTL files often have.
        if (!std::ranges::equal(old.numbers, now.numbers, [&](double a, double b) {
                return leniency.allows(std::abs(a - b) / std::max(std::abs(a), 1.0),
                                       {four_decimals, 0, tolerance_unit::level});
            }))
            changes.push_back(
                fmt::format("{} {}, was {}", old.key, numbers_text(now.numbers), numbers_text(old.numbers)));
    }
    if (pbr_or_default(before).glossiness_in_specular_map != pbr_or_default(after).glossiness_in_specular_map ||
        before.blends_vertex_colors_in_srgb != after.blends_vertex_colors_in_srgb ||
        before.alpha_mode != after.alpha_mode || before.double_sided != after.double_sided)
        leniency.leave_to_pictures();
    // Only glTF states these two.
    if (before.alpha_mode == AlphaMode::automatic || after.alpha_mode == AlphaMode::automatic) return changes;
    constexpr std::array modes{"auto", "opaque", "mask", "blend"};
    if (before.alpha_mode != after.alpha_mode)
        changes.push_back(fmt::format("alpha_mode {}, was {}", modes.at(std::size_t(after.alpha_mode)),
                                      modes.at(std::size_t(before.alpha_mode))));
    if (before.double_sided != after.double_sided)
        changes.push_back(fmt::format("double_sided {}, was {}", after.double_sided, before.double_sided));
    return changes;
}

std::vector<SharedMap> shared_maps(const Material& before, const Material& after) {
    std::vector<SharedMap> maps;
    const std::vector<MapReading> old_maps = map_readings(before), new_maps = map_readings(after);
    for (std::size_t i = 0; i < old_maps.size(); ++i)
        if (old_maps[i].texture != nullptr && new_maps[i].texture != nullptr && glm::any(old_maps[i].use.channels))
            maps.push_back({old_maps[i].key, old_maps[i].texture, new_maps[i].texture});
    return maps;
}

const std::vector<std::string>& MaterialChanges::between(const Material& before, const Material& after) {
    const auto [entry, is_new] = materials_.try_emplace({&before, &after});
    if (!is_new) return entry->second;
    std::vector<std::string>& lines = entry->second;
    if (const auto values = material_value_changes(before, after, leniency_); !values.empty())
        lines.push_back(join(values, "; "));

    const std::vector<MapReading> old_maps = map_readings(before), new_maps = map_readings(after);
    for (std::size_t i = 0; i < old_maps.size() && before.type.index() == after.type.index(); ++i) {
        MapUse old = old_maps[i].use, now = new_maps[i].use;
        old.channels = now.channels = old.channels || now.channels;
        old.alpha_hides_color = now.alpha_hides_color = old.alpha_hides_color && now.alpha_hides_color;
        if (!glm::any(old.channels)) continue;
        if (old.image != nullptr && now.image != nullptr && old.image->sampler != now.image->sampler) {
            const Sampler &a = old.image->sampler, &b = now.image->sampler;
            // Editors keep one filter for a map, and write it for both directions, with mip levels.
            const bool has_one_filter = b.magnify_linear == a.magnify_linear && b.minify_linear == b.magnify_linear &&
                                        b.mips == (b.magnify_linear ? Mips::linear : Mips::nearest);
            if (a.wrap_u != b.wrap_u || a.wrap_v != b.wrap_v)
                lines.push_back(fmt::format("{} has another wrap mode", old_maps[i].key));
            else if (!has_one_filter)
                lines.push_back(fmt::format("{} has another filter", old_maps[i].key));
            leniency_.excuse();
            leniency_.leave_to_pictures();
        }
        if (map_use_key(old) == map_use_key(now)) continue;

        std::vector<MapUse> packed;
        std::string key = map_use_key(old) + map_use_key(now);
        for (std::size_t k = 0; k < old_maps.size(); ++k) {
            if (k == i || !is_same_file(now, new_maps[k].use) || is_same_file(old, old_maps[k].use)) continue;
            packed.push_back(old_maps[k].use);
            key += map_use_key(packed.back());
        }
        const auto [image, is_new_pair] = images_.try_emplace(key);
        if (is_new_pair) image->second = map_change(old, now, packed, leniency_);
        if (!image->second.empty()) lines.push_back(fmt::format("{} {}", old_maps[i].key, image->second));
    }
    for (std::string& line : lines) line = fmt::format("material {}: {}", before.name, line);
    return lines;
}

}  // namespace tintype
