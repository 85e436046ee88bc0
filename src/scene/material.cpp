#include "scene/material.hpp"

#include "base/slots.hpp"

namespace tintype {

void Lit::describe(Fields& f) {
    f.add("emissive", slot::color(emissive), "Light that the surface gives off. It lights nothing else.");
    f.add("emissive_strength", slot::number(emissive_strength, not_negative), "Multiplies `emissive`.");
    f.add("emissive_map", texture_slot(emissive_map), "Multiplies `emissive`.");
    f.add("normal_map", texture_slot(normal_map), "Normals in MikkTSpace's tangent frame: red is +u and green is +v.");
    f.add("normal_scale", slot::number(normal_scale), "Multiplies the tilt of `normal_map`.");
}

void Pbr::describe(Fields& f) {
    f.add("metallic", slot::number(metallic, zero_to_one), "0 for a dielectric, 1 for a metal.");
    f.add("roughness", slot::number(roughness, zero_to_one), "0 for a mirror finish, 1 for matte.");
    f.add("metallic_roughness_map", texture_slot(metallic_roughness_map),
          "Blue multiplies `metallic`, and green `roughness`.");
    f.add("occlusion_map", texture_slot(occlusion_map), "Red multiplies ambient and environment light.");
    f.add("occlusion_strength", slot::number(occlusion_strength, zero_to_one), "How much of `occlusion_map` counts.");
    Lit::describe(f);
}

void Phong::describe(Fields& f) {
    f.add("ambient", slot::color(ambient), "The share of ambient light that it returns. Defaults to `color`.");
    f.add("specular", slot::color(specular), "The highlight's colour.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 1e6}), "Higher gives a smaller highlight.");
    f.add("shading", slot::word(shading, {"pixel", "vertex", "flat"}),
          "Where light is worked out: at each pixel, at each vertex (Gouraud), or once for each triangle.");
    Lit::describe(f);
    f.forbid(
        "shading", [this] { return shading != Shading::pixel && normal_map; }, "a normal map needs shading per pixel",
        R"(remove "shading" or "normal_map")");
}

const Lit* Material::lit() const {
    return std::visit(
        []<class Type>(const Type& value) -> const Lit* {
            if constexpr (std::is_base_of_v<Lit, Type>) return &value;
            return nullptr;
        },
        type);
}

void Material::describe(Fields& f) {
    f.keep_place(place);
    f.add("color", slot::color(color), "The surface's colour.");
    f.add("texture", texture_slot(texture), "Multiplied by `color` and by vertex colours.");
    f.add("opacity", slot::number(opacity, zero_to_one), "Multiplied by the alpha of `texture` and of vertex colours.");
    f.add("alpha_mode", slot::word(alpha_mode, {"auto", "opaque", "mask", "blend"}),
          "`opaque` ignores alpha, `mask` cuts out, and `auto` blends if any alpha is below 1.");
    f.add("alpha_cutoff", slot::number(alpha_cutoff, not_negative), "`mask` keeps what has at least this alpha.");
    f.add("double_sided", slot::flag(double_sided), "Whether back faces are drawn.");
    f.add("interpolation", slot::word(interpolation, {"smooth", "noperspective"}),
          "`noperspective` spreads texture coordinates and colours evenly over the screen, not the surface.");
}

Slot material_slot(std::shared_ptr<Material>& target) {
    return slot::typed("material", target, true);
}

}  // namespace tintype
