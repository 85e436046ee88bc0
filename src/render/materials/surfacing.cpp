#include "render/materials/surfacing.hpp"

#include "render/materials/maps.hpp"

namespace tintype {
namespace {

void add_material_type(Recipe& recipe, const Unlit&, const Material&) {
    recipe.include("material", "materials/unlit.glsl");
}

void add_material_type(Recipe& recipe, const Phong& phong, const Material& material) {
    recipe.include("material", "materials/phong.glsl")
        .define_if(phong.shading == Shading::vertex, "SHADING_VERTEX")
        .define_if(phong.shading == Shading::flat, "SHADING_FLAT")
        .set("u_ambient", phong.ambient.value_or(material.color))
        .set("u_specular", phong.specular)
        .set("u_shininess", phong.shininess);
}

void add_material_type(Recipe& recipe, const Pbr& pbr, const Material&) {
    recipe.include("material", "materials/pbr.glsl")
        .set("u_metallic", pbr.metallic)
        .set("u_roughness", pbr.roughness)
        .set("u_occlusion_strength", pbr.occlusion_strength);
}

}  // namespace

Surfacing make_surfacing(const Material& material, Workshop& workshop) {
    Surfacing surfacing;
    Recipe& recipe = surfacing.recipe;
    surfacing.translucent = add_maps(recipe, map_slots(material), workshop) || material.opacity < 1;
    const Lit* lit = material.lit();
    recipe.define("INTERPOLATION", material.interpolation == Interpolation::smooth ? "smooth" : "noperspective")
        .set("u_color", glm::vec4(material.color, material.opacity))
        .set("u_alpha_cutoff", material.alpha_cutoff)
        .set("u_emissive", lit != nullptr ? glm::dvec3(lit->emissive) * lit->emissive_strength : glm::dvec3(0))
        .set("u_normal_scale", lit != nullptr ? lit->normal_scale : 1);
    std::visit([&](const auto& type) { add_material_type(recipe, type, material); }, material.type);
    return surfacing;
}

}  // namespace tintype
