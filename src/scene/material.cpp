#include "scene/material.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

namespace tintype {

void Parallax::describe(Fields& f) {
    f.add("height", texture_slot(height), "White lies at the surface.").required();
    f.add("depth", slot::number(depth, not_negative), "How far black lies beneath it, in metres.");
    f.add("self_shadows", slot::flag(self_shadows), "Whether the relief shadows itself.");
}

void Displacement::describe(Fields& f) {
    f.add("height", texture_slot(height), "Black stays where it is.").required();
    f.add("scale", slot::number(scale), "How far white moves along the normal, in metres.");
    f.add("tessellation", slot::flag(tessellation),
          "Splits triangles by their size in the image. Without it, only the mesh's own vertices move.");
}

void Lit::describe(Fields& f) {
    f.add("emissive", slot::color(emissive), "Light that the surface gives off. It lights nothing else.");
    f.add("emissive_strength", slot::number(emissive_strength, not_negative), "Multiplies `emissive`.")
        .needs("emissive");
    f.add("emissive_map", texture_slot(emissive_map), "Multiplies `emissive`.").needs("emissive");
    f.add("normal_map", texture_slot(normal_map), "Normals in MikkTSpace's tangent frame: red is +u and green is +v.");
    f.add("normal_scale", slot::number(normal_scale), "Multiplies the tilt of `normal_map`.").needs("normal_map");
    f.add("bump_map", texture_slot(bump_map), "Heights that tilt the normals.");
    f.add("bump_height", slot::number(bump_height), "From black to white in `bump_map`, in metres.").needs("bump_map");
    f.add("lightmap", texture_slot(lightmap),
          "Baked light, added to the scene's. It lies on the second texture coordinates.");
    f.add("parallax", slot::record("parallax", parallax),
          "Relief beneath the surface, found by marching each pixel's ray.");
    f.add("displacement", slot::record("displacement", displacement), "Relief that moves the vertices.");
    f.add("smoothing", slot::number(smoothing, zero_to_one),
          "Rounds a coarse mesh by Phong tessellation; 0.75 looks natural.");
    f.add("hooks", slot::record("hooks", hooks), "Your own GLSL functions. See [Shaders](shaders.md#hooks).");
}

void Pbr::describe(Fields& f) {
    f.add("metallic", slot::number(metallic, zero_to_one), "0 for a dielectric, 1 for a metal.");
    f.add("roughness", slot::number(roughness, zero_to_one), "0 for a mirror finish, 1 for matte.");
    f.add("metallic_roughness_map", texture_slot(metallic_roughness_map),
          "Blue multiplies `metallic`, and green `roughness`.")
        .needs("metallic");
    f.add("occlusion_map", texture_slot(occlusion_map), "Red multiplies ambient and environment light.");
    f.add("occlusion_strength", slot::number(occlusion_strength, zero_to_one), "How much of `occlusion_map` counts.")
        .needs("occlusion_map");
    const auto add_mapped = [&f](const char* key, const char* map_key, Mapped& target, Range range, const char* meaning,
                                 const char* map_meaning, const char* layer_key = nullptr) {
        const bool is_off_by_default = target.value == 0;
        Field& factor = f.add(key, slot::number(target.value, range), meaning);
        if (layer_key != nullptr) factor.needs(layer_key);
        Field& map = f.add(map_key, texture_slot(target.map), map_meaning);
        if (is_off_by_default) map.needs(key);
    };
    f.add("ior", slot::number(ior, {.min = 1, .max = 1000}), "The index of refraction.");
    add_mapped("specular", "specular_map", specular, zero_to_one, "The strength of a dielectric's reflection.",
               "Alpha multiplies it.");
    f.add("specular_color", slot::color(specular_color), "Tints that reflection, seen head on.");
    f.add("specular_color_map", texture_slot(specular_color_map), "Multiplies it.");
    add_mapped("clearcoat", "clearcoat_map", clearcoat, zero_to_one, "A layer of varnish.", "Red multiplies it.");
    add_mapped("clearcoat_roughness", "clearcoat_roughness_map", clearcoat_roughness, zero_to_one,
               "The varnish's roughness.", "Green multiplies it.", "clearcoat");
    f.add("clearcoat_normal_map", texture_slot(clearcoat_normal_map), "The varnish's normals.").needs("clearcoat");
    f.add("clearcoat_normal_scale", slot::number(clearcoat_normal_scale), "Multiplies their tilt.")
        .needs("clearcoat_normal_map");
    f.add("sheen_color", slot::color(sheen_color), "A layer of fibres, as on velvet.");
    f.add("sheen_color_map", texture_slot(sheen_color_map), "Multiplies it.").needs("sheen_color");
    add_mapped("sheen_roughness", "sheen_roughness_map", sheen_roughness, zero_to_one, "The fibres' roughness.",
               "Alpha multiplies it.", "sheen_color");
    add_mapped("transmission", "transmission_map", transmission, zero_to_one, "The share of light that passes through.",
               "Red multiplies it.");
    add_mapped("thickness", "thickness_map", thickness, not_negative, "In the mesh's own units; 0 for a thin wall.",
               "Green multiplies it.", "transmission");
    f.add("attenuation_color", slot::color(attenuation_color),
          "What white becomes inside, over `attenuation_distance`.")
        .needs("attenuation_distance")
        .needs("transmission")
        .needs("thickness");
    f.add("attenuation_distance", slot::number(attenuation_distance, positive), "In metres.")
        .needs("attenuation_color");
    add_mapped("iridescence", "iridescence_map", iridescence, zero_to_one, "A thin film, as on a soap bubble.",
               "Red multiplies it.");
    f.add("iridescence_ior", slot::number(iridescence_ior, {.min = 1, .max = 10}), "The film's index of refraction.")
        .needs("iridescence");
    f.add("iridescence_thickness", slot::vector(iridescence_thickness, not_negative),
          "The film's least and greatest, in nanometres.")
        .needs("iridescence");
    f.add("iridescence_thickness_map", texture_slot(iridescence_thickness_map),
          "Green goes between them. Without it, the greatest counts.")
        .needs("iridescence");
    add_mapped("anisotropy", "anisotropy_map", anisotropy, zero_to_one,
               "Stretches highlights along u. Under lights it also dims a rough metal, as in glTF.",
               "Red and green turn it, and blue multiplies it.");
    f.add("anisotropy_rotation", slot::number(anisotropy_rotation), "Turns it toward v, in degrees.")
        .needs("anisotropy");
    Lit::describe(f);
}

void Phong::describe(Fields& f) {
    f.add("ambient", slot::color(ambient), "The share of ambient light that it returns. Defaults to `color`.");
    f.add("specular", slot::color(specular), "The highlight's colour.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 1e6}), "Higher gives a smaller highlight.");
    f.add("shading", slot::word(shading, {"pixel", "vertex", "flat"}),
          "Where light is worked out: at each pixel, at each vertex (Gouraud), or once for each triangle.");
    f.add("reflectivity", slot::number(reflectivity, zero_to_one), "The share that mirrors `reflection_map`.");
    f.add("refractivity", slot::number(refractivity, zero_to_one), "The share of the rest that shows it refracted.");
    f.add("ior", slot::number(ior, {.min = 0.1, .max = 10}), "The index of that refraction.");
    f.add("metal", slot::flag(metal), "Whether `color` tints the highlight and the reflection.");
    f.add("reflection_map", texture_slot(reflection_map),
          "An equirectangular image, or a `cube`. Defaults to the environment.");
    Lit::describe(f);
    f.forbid(
        "shading", [this] { return shading != Shading::pixel && (normal_map || bump_map || parallax); },
        "normal maps, bump maps and parallax need shading per pixel", R"(remove "shading")");
    f.forbid(
        "reflection_map", [this] { return reflection_map && reflectivity == 0 && refractivity == 0; },
        R"(it shows only with "reflectivity" or "refractivity")");
}

void Toon::describe(Fields& f) {
    f.add("bands", slot::integer(bands, {.min = 1, .max = 64}),
          "Each light's N·l is rounded up to a multiple of 1 / `bands`.");
    f.add("specular", slot::color(specular), "The colour of the hard-edged highlight.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 1e6}), "Higher gives a smaller highlight.");
    f.add("rim", slot::number(rim, not_negative), "Light along the lit side's edge.");
    f.add("outline_width", slot::number(outline_width, {.min = 0, .max = 32}), "Of the ink around it, in pixels.");
    f.add("outline_color", slot::color(outline_color), "The ink's colour.");
    Lit::describe(f);
}

void Glass::describe(Fields& f) {
    f.add("ior", slot::number(ior, {.min = 1, .max = 10}), "The index of refraction.");
    f.add("roughness", slot::number(roughness, zero_to_one), "Blurs what it reflects and refracts.");
    f.add("thickness", slot::number(thickness, not_negative),
          "In the mesh's own units. Defaults to the mesh's smallest side.");
    Lit::describe(f);
}

void Water::describe(Fields& f) {
    f.add("wave_height", slot::number(wave_height, not_negative),
          "From trough to crest of the typical wave, in metres.");
    f.add("wavelength", slot::number(wavelength, positive), "Of the longest wave, in metres.");
    f.add("direction", slot::number(direction), "The way that the waves run, in degrees from +Z toward +X.");
    f.add("speed", slot::number(speed), "1 is their real speed over deep water.");
    f.add("deep_color", slot::color(deep_color), "Of water too deep to see through.");
    f.add("clarity", slot::number(clarity, positive),
          "The metres of water that dim green light to 1/e. Red fades sooner.");
}

// There is no default case, so a new type does not compile until it is listed here.
MaterialTraits Material::traits() const {
    using Traits = MaterialTraits;
    const bool has_hooks = lit() != nullptr && lit()->hooks;
    const Traits plain{.may_read_time = has_hooks, .runs_user_code = has_hooks};
    return std::visit<Traits>(
        Overloaded{[&](const Pbr&) { return plain; }, [&](const Unlit&) { return plain; },
                   [&](const Phong&) { return plain; }, [&](const Toon&) { return plain; },
                   [&](const Glass&) { return plain; },
                   [](const Mirror&) { return Traits{.is_planar_reflector = true}; },
                   [](const Water&) {
                       return Traits{.is_planar_reflector = true,
                                     .must_be_level = true,
                                     .needs_live_lights = true,
                                     .may_read_time = true};
                   },
                   [](const ShadowCatcher&) { return Traits{.is_shadow_only = true, .needs_live_lights = true}; },
                   [](const GlslMaterial&) { return Traits{.may_read_time = true, .runs_user_code = true}; }},
        type);
}

double Material::reach() const {
    if (const auto* water = as<Water>()) return 2 * water->wave_height;
    const Lit* fields = lit();
    if (fields == nullptr) return 0;
    return (fields->displacement ? std::abs(fields->displacement->scale) : 0) +
           (fields->hooks ? fields->hooks->reach : 0);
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
    f.keep_location(location);
    f.add("color", slot::color(color, written_color), "The surface's colour.");
    f.add("texture", texture_slot(texture), "Multiplied by `color` and by vertex colours.");
    f.add("opacity", slot::number(opacity, zero_to_one), "Multiplied by the alpha of `texture` and of vertex colours.");
    f.add("alpha_mode", slot::word(alpha_mode, {"auto", "opaque", "mask", "blend"}),
          "`opaque` ignores alpha, `mask` cuts out, and `auto` blends if any alpha is below 1.");
    f.add("alpha_cutoff", slot::number(alpha_cutoff, not_negative), "`mask` keeps what has at least this alpha.");
    f.add("double_sided", slot::flag(double_sided), "Whether back faces are drawn.");
    f.add("interpolation", slot::word(interpolation, {"smooth", "noperspective"}),
          "`noperspective` spreads texture coordinates and colours evenly over the screen, not the surface.");
    f.add("projection", slot::word(projection, {"auto", "planar", "spherical", "triplanar"}),
          "Makes texture coordinates that fit the mesh's box. `auto` takes the mesh's own, or else `triplanar`.");
    f.forbid(
        "type",
        [this] {
            return as<GlslMaterial>() != nullptr &&
                   (interpolation != Interpolation::smooth || alpha_mode != AlphaMode::automatic ||
                    projection != Projection::automatic);
        },
        R"(a glsl material takes no "interpolation", "alpha_mode" or "projection")",
        R"(its shaders decide those; for alpha, see "blend")");
}

Slot material_slot(std::shared_ptr<Material>& target) {
    return slot::typed("material", target, true);
}

}  // namespace tintype
