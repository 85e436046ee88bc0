#include "scene/material.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

#include <glm/glm.hpp>

namespace tintype {

void Parallax::describe(Fields& f) {
    f.add("height", texture_slot(height), "The height map. White is at the surface, and black is `depth` below it.")
        .required();
    f.add("depth", slot::number(depth, not_negative), "How far black lies below the surface, in metres.");
    f.add("self_shadows", slot::flag(self_shadows), "Whether the height field casts shadows on itself.");
}

void Displacement::describe(Fields& f) {
    f.add("height", texture_slot(height), "The height map. Black does not move, and white moves by `scale`.")
        .required();
    f.add("scale", slot::number(scale), "How far white moves along the normal, in metres.");
    f.add("tessellation", slot::flag(tessellation),
          "Whether triangles are subdivided according to their size on screen. Without it, only the mesh's own "
          "vertices move.");
}

void Lit::describe(Fields& f) {
    f.add("emissive", slot::color(emissive), "The light that the surface emits. It does not light other objects.");
    f.add("emissive_strength", slot::number(emissive_strength, not_negative), "Multiplies `emissive`.")
        .needs("emissive");
    f.add("emissive_map", texture_slot(emissive_map), "A texture that multiplies `emissive`.").needs("emissive");
    f.add("normal_map", texture_slot(normal_map),
          "A tangent-space normal map, in the MikkTSpace convention: red is +u and green is +v.");
    f.add("normal_scale", slot::number(normal_scale), "Scales the strength of `normal_map`.").needs("normal_map");
    f.add("bump_map", texture_slot(bump_map), "A height map that perturbs the normals.");
    f.add("bump_height", slot::number(bump_height), "The height from black to white in `bump_map`, in metres.")
        .needs("bump_map");
    f.add("lightmap", texture_slot(lightmap),
          "A texture of baked light, which is added to the scene's. It uses the second set of texture coordinates.");
    f.add("parallax", slot::record("parallax", parallax),
          "Parallax occlusion mapping: ray-marches a height map below the surface.");
    f.add("displacement", slot::record("displacement", displacement),
          "Displacement mapping: moves the vertices by a height map.");
    f.add("smoothing", slot::number(smoothing, zero_to_one),
          "How much Phong tessellation rounds a coarse mesh. 0.75 looks natural.");
    f.add("hooks", slot::record("hooks", hooks), "Your own GLSL functions. See [Shaders](shaders.md#hooks).");
}

void Pbr::describe(Fields& f) {
    f.add("metallic", slot::number(metallic, zero_to_one), "The metalness: 0 for a dielectric, and 1 for a metal.");
    f.add("roughness", slot::number(roughness, zero_to_one), "The roughness: 0 for a mirror finish, and 1 for matte.");
    f.add("metallic_roughness_map", texture_slot(metallic_roughness_map),
          "A texture whose blue channel multiplies `metallic`, and whose green channel multiplies `roughness`.")
        .needs("metallic");
    f.add("occlusion_map", texture_slot(occlusion_map),
          "A texture whose red channel multiplies ambient and environment light.");
    f.add("occlusion_strength", slot::number(occlusion_strength, zero_to_one), "How strongly `occlusion_map` applies.")
        .needs("occlusion_map");
    const auto add_mapped = [&f](const char* key, const char* map_key, TexturedScalar& target, Range range,
                                 const char* meaning, const char* map_meaning, const char* layer_key = nullptr) {
        const bool is_off_by_default = target.value == 0;
        Field& factor = f.add(key, slot::number(target.value, range), meaning);
        if (layer_key != nullptr) factor.needs(layer_key);
        Field& map = f.add(map_key, texture_slot(target.map), map_meaning);
        if (is_off_by_default) map.needs(key);
    };
    f.add("ior", slot::number(ior, {.min = 1, .max = 1000}), "The index of refraction.");
    add_mapped("specular", "specular_map", specular, zero_to_one, "The strength of a dielectric's specular reflection.",
               "A texture whose alpha multiplies `specular`.");
    f.add("specular_color", slot::color(specular_color),
          "Tints a dielectric's specular reflection at normal incidence.");
    f.add("specular_color_map", texture_slot(specular_color_map), "A texture that multiplies `specular_color`.");
    add_mapped("clearcoat", "clearcoat_map", clearcoat, zero_to_one,
               "The strength of a clear coat: a thin, transparent, reflective top layer.",
               "A texture whose red channel multiplies `clearcoat`.");
    add_mapped("clearcoat_roughness", "clearcoat_roughness_map", clearcoat_roughness, zero_to_one,
               "The clear coat's roughness.", "A texture whose green channel multiplies `clearcoat_roughness`.",
               "clearcoat");
    f.add("clearcoat_normal_map", texture_slot(clearcoat_normal_map), "A normal map for the clear coat.")
        .needs("clearcoat");
    f.add("clearcoat_normal_scale", slot::number(clearcoat_normal_scale),
          "Scales the strength of `clearcoat_normal_map`.")
        .needs("clearcoat_normal_map");
    f.add("sheen_color", slot::color(sheen_color),
          "The colour of the sheen: the soft reflection of cloth such as velvet.");
    f.add("sheen_color_map", texture_slot(sheen_color_map), "A texture that multiplies `sheen_color`.")
        .needs("sheen_color");
    add_mapped("sheen_roughness", "sheen_roughness_map", sheen_roughness, zero_to_one, "The sheen's roughness.",
               "A texture whose alpha multiplies `sheen_roughness`.", "sheen_color");
    add_mapped("transmission", "transmission_map", transmission, zero_to_one,
               "The fraction of light that passes through the surface.",
               "A texture whose red channel multiplies `transmission`.");
    constexpr const char* has_volume = "transmission|diffuse_transmission";  // Either will do.
    add_mapped("thickness", "thickness_map", thickness, not_negative,
               "The thickness of the volume behind the surface, in the mesh's own units. 0 is a thin wall.",
               "A texture whose green channel multiplies `thickness`.", has_volume);
    f.add("attenuation_color", slot::color(attenuation_color),
          "The colour that white light has after it travels `attenuation_distance` through the volume.")
        .needs("attenuation_distance")
        .needs(has_volume)
        .needs("thickness");
    f.add("attenuation_distance", slot::number(attenuation_distance, positive),
          "The distance over which white light turns into `attenuation_color`, in metres.")
        .needs("attenuation_color");
    f.add("dispersion", slot::number(dispersion, not_negative),
          "How far refraction spreads the colours, as 20 over the Abbe number. Crown glass has about 0.33.")
        .needs("transmission")
        .needs("thickness");
    add_mapped("diffuse_transmission", "diffuse_transmission_map", diffuse_transmission, zero_to_one,
               "The fraction of diffuse light that leaves from the other side, as with a leaf or a lampshade.",
               "A texture whose alpha multiplies `diffuse_transmission`.");
    f.add("diffuse_transmission_color", slot::color(diffuse_transmission_color), "The colour of that light.")
        .needs("diffuse_transmission");
    f.add("diffuse_transmission_color_map", texture_slot(diffuse_transmission_color_map),
          "A texture that multiplies `diffuse_transmission_color`.")
        .needs("diffuse_transmission");
    add_mapped("iridescence", "iridescence_map", iridescence, zero_to_one,
               "The strength of thin-film interference, as on a soap bubble.",
               "A texture whose red channel multiplies `iridescence`.");
    f.add("iridescence_ior", slot::number(iridescence_ior, {.min = 1, .max = 10}),
          "The thin film's index of refraction.")
        .needs("iridescence");
    f.add("iridescence_thickness", slot::vector(iridescence_thickness, not_negative),
          "The thin film's minimum and maximum thickness, in nanometres.")
        .needs("iridescence");
    f.add("iridescence_thickness_map", texture_slot(iridescence_thickness_map),
          "A texture whose green channel interpolates from the minimum thickness to the maximum. Without it, the "
          "maximum is used.")
        .needs("iridescence");
    add_mapped("anisotropy", "anisotropy_map", anisotropy, zero_to_one,
               "How much highlights are stretched along u. Under lights it also dims a rough metal, as in glTF.",
               "A texture whose red and green channels give the direction of the stretch, and whose blue channel "
               "multiplies `anisotropy`.");
    f.add("anisotropy_rotation", slot::number(anisotropy_rotation),
          "Rotates the direction of the stretch from u toward v, in degrees.")
        .needs("anisotropy");
    Lit::describe(f);
}

void Phong::describe(Fields& f) {
    f.add("ambient", slot::color(ambient),
          "The fraction of ambient light that the surface reflects. Defaults to `color`.");
    f.add("specular", slot::color(specular), "The highlight's colour.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 1e6}),
          "The specular exponent. Higher values give a smaller highlight.");
    f.add("shading", slot::word(shading, {"pixel", "vertex", "flat"}),
          "Where lighting is computed: at each pixel, at each vertex (Gouraud), or once for each triangle.");
    f.add("reflectivity", slot::number(reflectivity, zero_to_one),
          "The fraction of the surface's colour that is a mirror reflection of `reflection_map`.");
    f.add("refractivity", slot::number(refractivity, zero_to_one),
          "The fraction of what `reflectivity` leaves that shows `reflection_map` refracted.");
    f.add("ior", slot::number(ior, {.min = 0.1, .max = 10}), "The index of refraction for `refractivity`.");
    f.add("metal", slot::flag(metal), "Whether `color` tints the highlight and the reflection.");
    f.add("reflection_map", texture_slot(reflection_map),
          "The environment map to reflect and refract: an equirectangular image or a `cube`. Defaults to the scene's "
          "environment.");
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
          "The number of bands. Each light's N·l is rounded up to a multiple of 1 / `bands`.");
    f.add("specular", slot::color(specular), "The colour of the hard-edged highlight.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 1e6}),
          "The specular exponent. Higher values give a smaller highlight.");
    f.add("rim", slot::number(rim, not_negative),
          "The brightness of the rim light along the silhouette, on the lit side.");
    f.add("outline_width", slot::number(outline_width, {.min = 0, .max = 32}),
          "The width of the outline around the object, in pixels.");
    f.add("outline_color", slot::color(outline_color), "The outline's colour.");
    Lit::describe(f);
}

// As KHR_materials_dispersion suggests.
glm::dvec3 Pbr::iors() const {
    return glm::max(ior + glm::dvec3(-1, 0, 1) * (ior - 1) * dispersion / 40.0, 1.0);
}

glm::dvec3 Pbr::dielectric_f0() const {
    return glm::dvec3(specular_color) * std::pow((ior - 1) / (ior + 1), 2);
}

glm::dvec3 Pbr::absorption() const {
    if (!attenuation_distance) return glm::dvec3(0);
    return -glm::log(glm::clamp(glm::dvec3(attenuation_color), 1e-6, 1.0)) / *attenuation_distance;
}

Pbr Glass::as_pbr() const {
    Pbr pbr;
    pbr.roughness = roughness;
    pbr.ior = ior;
    pbr.transmission.value = 1;
    return pbr;
}

void Glass::describe(Fields& f) {
    f.add("ior", slot::number(ior, {.min = 1, .max = 10}), "The index of refraction.");
    f.add("roughness", slot::number(roughness, zero_to_one), "Blurs the reflection and the refraction.");
    f.add("thickness", slot::number(thickness, not_negative),
          "The distance that a ray travels inside, in the mesh's own units. Defaults to the smallest side of the "
          "mesh's bounding box.");
    Lit::describe(f);
}

void Water::describe(Fields& f) {
    f.add("wave_height", slot::number(wave_height, not_negative),
          "The height of a typical wave from trough to crest, in metres.");
    f.add("wavelength", slot::number(wavelength, positive), "The length of the longest wave, in metres.");
    f.add("direction", slot::number(direction),
          "The direction in which the waves travel, in degrees from +Z toward +X.");
    f.add("speed", slot::number(speed), "Multiplies the waves' speed. At 1 they move as real waves do in deep water.");
    f.add("deep_color", slot::color(deep_color), "The colour of water that is too deep to see through.");
    f.add("clarity", slot::number(clarity, positive),
          "The distance through the water, in metres, that dims green light to 1/e. Red fades sooner.");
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
                                     .must_be_horizontal = true,
                                     .needs_dynamic_lights = true,
                                     .may_read_time = true};
                   },
                   [](const ShadowCatcher&) { return Traits{.is_shadow_only = true, .needs_dynamic_lights = true}; },
                   [](const GlslMaterial&) { return Traits{.may_read_time = true, .runs_user_code = true}; }},
        type);
}

double Material::bounds_padding() const {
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

Lit* Material::lit() {
    return const_cast<Lit*>(static_cast<const Material*>(this)->lit());
}

void Material::describe(Fields& f) {
    f.keep_location(location);
    f.add("color", slot::color(color, written_color), "The surface's base colour.");
    f.add("texture", texture_slot(texture),
          "The base colour texture. It is multiplied by `color` and by vertex colours.");
    f.add("opacity", slot::number(opacity, zero_to_one),
          "The surface's alpha. It is multiplied by the alpha of `texture` and of vertex colours.");
    f.add("alpha_mode", slot::word(alpha_mode, {"auto", "opaque", "mask", "blend"}),
          "How alpha is used. `opaque` ignores it, `mask` cuts out by `alpha_cutoff`, and `auto` blends if any alpha "
          "is below 1.");
    f.add("alpha_cutoff", slot::number(alpha_cutoff, not_negative),
          "With `alpha_mode` set to `mask`, the surface is drawn only where alpha is at least this.");
    f.add("double_sided", slot::flag(double_sided), "Whether back faces are drawn.");
    f.add("interpolation", slot::word(interpolation, {"smooth", "noperspective"}),
          "`noperspective` interpolates texture coordinates and colours linearly on the screen, without perspective "
          "correction.");
    f.add("projection", slot::word(projection, {"auto", "planar", "spherical", "triplanar"}),
          "Generates texture coordinates that fit the mesh's bounding box. `auto` uses the mesh's own, or `triplanar` "
          "if it has none.");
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
