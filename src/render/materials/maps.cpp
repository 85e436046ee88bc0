#include "render/materials/maps.hpp"

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "image/color.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// How a texture's source is read, as GLSL expressions of `uv` and `width` in the texture's own coordinates.
struct Lookup {
    std::string declarations;
    std::string at;
    std::string filtered;
    bool translucent = false;
};

glm::dmat3x2 uv_matrix(const Texture& texture) {
    const double angle = glm::radians(texture.rotation);
    const glm::dvec2 along(std::cos(angle), std::sin(angle));
    return {along * texture.scale.x, glm::dvec2(-along.y, along.x) * texture.scale.y, texture.offset};
}

Lookup image_lookup(Recipe& recipe, const MapSlot& slot, const ImageTexture& image, Workshop& workshop) {
    const LoadedImage& loaded =
        workshop.stores.textures.get(workshop, image, texel_options(image, slot.kind, workshop.image.encoding));
    Sampler sampler = image.sampler;
    const bool clear_border =
        slot.kind == MapKind::color_and_alpha && sampler.wrap_u == Wrap::border && sampler.border.a < 1;
    const bool translucent = loaded.translucent || clear_border;
    if (translucent) sampler.border = premultiplied(sampler.border);
    recipe.set("u_" + slot.name, loaded.texture, sampler);

    const char* read = sampler.anisotropic      ? "read_anisotropic"
                       : sampler.magnify_linear ? "read_linear"
                                                : "read_nearest";
    const char* decode = translucent ? "straight" : "";
    return {fmt::format("uniform sampler2D u_{};", slot.name),
            fmt::format("{}(read_image_at(u_{}, uv, width))", decode, slot.name),
            fmt::format("{}({}(u_{}, uv))", decode, read, slot.name), translucent};
}

// A blend of two colours by NAME_pattern() of shaders/materials/procedural.glsl.
Lookup pattern_lookup(Recipe& recipe, const MapSlot& slot, std::string_view pattern,
                      const std::vector<glm::vec3>& colors, glm::dvec4 settings) {
    recipe.set("u_" + slot.name + "_colors", colors).set("u_" + slot.name + "_settings", settings);
    const auto call = [&](const char* width) {
        return fmt::format("vec4(mix(u_{0}_colors[0], u_{0}_colors[1], {1}_pattern(uv, {2}, u_{0}_settings)), 1.0)",
                           slot.name, pattern, width);
    };
    return {fmt::format("uniform vec3 u_{0}_colors[2];\nuniform vec4 u_{0}_settings;", slot.name), call("width"),
            call("footprint(uv)")};
}

Lookup lookup_of(Recipe& recipe, const MapSlot& slot, Workshop& workshop) {
    return std::visit(
        Overloaded{[&](const ImageTexture& image) { return image_lookup(recipe, slot, image, workshop); },
                   [&](const Checker& checker) {
                       return pattern_lookup(recipe, slot, "checker", checker.colors, {checker.squares, 0, 0, 0});
                   }},
        slot.texture->type);
}

// Models often pack occlusion, roughness and metalness into one image, which is then read once.
bool reads_the_same(const MapSlot& a, const MapSlot& b) {
    if (!a.texture || a.kind != b.kind || a.texture->uv_set != b.texture->uv_set ||
        uv_matrix(*a.texture) != uv_matrix(*b.texture))
        return false;
    const auto* first = std::get_if<ImageTexture>(&a.texture->type);
    const auto* second = std::get_if<ImageTexture>(&b.texture->type);
    return first != nullptr && second != nullptr && first->file.empty() && second->file.empty() &&
           first->from_model.hash == second->from_model.hash && first->sampler == second->sampler;
}

constexpr const char* map_functions = R"({declarations}
uniform mat3x2 u_{name}_transform;
vec4 {name}_at(vec2 uv, float mesh_width) {{
    vec2 width = (abs(u_{name}_transform[0]) + abs(u_{name}_transform[1])) * mesh_width;
    uv = u_{name}_transform * vec3(uv, 1.0);
    return {at};
}}
#ifdef STAGE_FRAGMENT
vec4 {name}(Vertex v) {{
    vec2 uv = u_{name}_transform * vec3(v.uv{set}, 1.0);
    return {filtered};
}}
#endif)";

}  // namespace

std::vector<MapSlot> map_slots(const Material& material) {
    static const Lit unlit;
    const Lit& lit = material.lit() != nullptr ? *material.lit() : unlit;
    std::vector<MapSlot> slots{{"base_map", material.texture,
                                material.alpha_mode == AlphaMode::opaque ? MapKind::color : MapKind::color_and_alpha},
                               {"normal_map", lit.normal_map, MapKind::data},
                               {"emissive_map", lit.emissive_map, MapKind::color}};
    if (const auto* pbr = std::get_if<Pbr>(&material.type)) {
        slots.push_back({"metallic_roughness_map", pbr->metallic_roughness_map, MapKind::data});
        slots.push_back({"occlusion_map", pbr->occlusion_map, MapKind::data});
    }
    return slots;
}

TexelOptions texel_options(const ImageTexture& image, MapKind kind, Encoding encoding) {
    return {.encoding = kind == MapKind::data ? Encoding::none : encoding,
            .alpha_is_opacity = kind == MapKind::color_and_alpha,
            .mips = image.sampler.mips != Mips::none};
}

bool add_maps(Recipe& recipe, const std::vector<MapSlot>& slots, Workshop& workshop) {
    bool translucent = false;
    for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
        if (!slot->texture) {
            recipe.define(slot->name + "(v)", "vec4(1.0)");
            continue;
        }
        recipe.define("HAS_" + uppercase(slot->name));
        if (const auto twin =
                std::find_if(slots.begin(), slot, [&](const MapSlot& other) { return reads_the_same(other, *slot); });
            twin != slot) {
            recipe.define(slot->name, twin->name).define(slot->name + "_at", twin->name + "_at");
            continue;
        }
        const Lookup lookup = lookup_of(recipe, *slot, workshop);
        const int set = slot->texture->uv_set;
        translucent = translucent || lookup.translucent;
        recipe.set("u_" + slot->name + "_transform", uv_matrix(*slot->texture));
        recipe.generate("maps", fmt::format(fmt::runtime(map_functions), fmt::arg("name", slot->name),
                                            fmt::arg("declarations", lookup.declarations), fmt::arg("at", lookup.at),
                                            fmt::arg("filtered", lookup.filtered),
                                            fmt::arg("set", set == 0 ? "" : std::to_string(set))));
    }
    return translucent;
}

}  // namespace tintype
