#include "trace/material.hpp"

#include "base/overloaded.hpp"

namespace tintype::trace {
namespace {

void take_pbr(Material& material, const Pbr& pbr) {
    Surface& s = material.factors;
    material.model = Model::pbr;
    s.metallic = float(pbr.metallic);
    s.roughness = float(pbr.roughness);
    s.dielectric = {pbr.dielectric_f0(), pbr.specular.value};
    s.clearcoat = {pbr.clearcoat.value, pbr.clearcoat_roughness.value};
    s.sheen = {pbr.sheen_color, pbr.sheen_roughness.value};
    s.transmission = float(pbr.transmission.value);
    s.diffuse_transmission = {pbr.diffuse_transmission_color, pbr.diffuse_transmission.value};
    s.iridescence = {pbr.iridescence.value, pbr.iridescence_thickness.y};
    s.anisotropy = {std::cos(glm::radians(pbr.anisotropy_rotation)), std::sin(glm::radians(pbr.anisotropy_rotation)), 0,
                    pbr.anisotropy.value};
    s.ior = float(pbr.ior);
    if (pbr.dispersion > 0) material.dispersed_iors = pbr.iors();
    material.absorption = pbr.absorption();
    s.iridescence_ior = float(pbr.iridescence_ior);
    material.least_iridescence_thickness = float(pbr.iridescence_thickness.x);
    material.clearcoat_normal_scale = float(pbr.clearcoat_normal_scale);
    material.has_glossiness_map = pbr.glossiness_in_specular_map;
}

void take_phong(Material& material, const Phong& phong) {
    Surface& s = material.factors;
    material.model = Model::phong;
    material.is_flat_shaded = phong.shading == Shading::flat;
    material.is_metal = phong.metal;
    s.ambient = phong.ambient.value_or(s.color);
    s.specular = phong.specular;
    s.shininess = float(phong.shininess);
    s.roughness = 0;
    if (phong.reflection_map) return;  // Then it reflects that image, and OpenGL draws it.
    s.reflectivity = float(phong.reflectivity);
    s.ior = float(phong.ior);
    s.transmission = float(phong.refractivity);
}

}  // namespace

Material::Material() {
    factors.color = glm::vec3(1);
    factors.roughness = factors.shininess = factors.bands = factors.indirect_gain = 1;
    factors.ior = 1.5F;
}

Material::Material(const tintype::Material& source) : Material() {
    opacity = float(source.opacity);
    alpha_cutoff = float(source.alpha_cutoff);
    is_double_sided = source.double_sided;
    factors.color = source.color;
    if (const Lit* lit = source.lit()) {
        factors.emissive = lit->emissive * float(lit->emissive_strength);
        normal_scale = float(lit->normal_scale);
        bump_height = float(lit->bump_height);
    }
    std::visit(Overloaded{[&](const Pbr& pbr) { take_pbr(*this, pbr); },
                          [&](const Glass& glass) { take_pbr(*this, glass.as_pbr()); },
                          [&](const Phong& phong) { take_phong(*this, phong); },
                          [&](const Toon& toon) {
                              model = Model::toon;
                              factors.specular = toon.specular;
                              factors.shininess = float(toon.shininess);
                              factors.bands = float(toon.bands);
                              factors.rim = float(toon.rim);
                          },
                          [&](const Mirror&) {
                              model = Model::mirror;
                              factors.roughness = 0;
                          },
                          [&](const Water& water) {
                              model = Model::water;
                              factors.roughness = 0.06F;
                              factors.transmission = 1;
                              factors.ior = 1.333F;
                              absorption = water.absorption();
                              factors.deep_color = water.deep_color;
                          },
                          [&](const ShadowCatcher&) { model = Model::shadow_catcher; }, [](const Unlit&) {},
                          [](const GlslMaterial&) {}},
               source.type);
}

std::uint32_t Material::traits() const {
    const Surface& s = factors;
    const bool is_polished_metal =
        model == Model::pbr && s.metallic > 0.9F && s.roughness <= 0.1F && !maps[MapId::metallic_roughness];
    const float layers = s.clearcoat.x + max_component(s.sheen) + s.diffuse_transmission.a + s.anisotropy.w;
    std::uint32_t traits = trait_of(model);
    if (model != Model::pbr || layers + s.iridescence.x > 0) traits |= Trait::has_layers;
    const bool has_gloss = s.metallic + s.dielectric.a > 0 && (s.roughness < 0.7F || maps[MapId::metallic_roughness]);
    if (has_gloss || s.clearcoat.x + s.reflectivity + max_component(s.specular) > 0) traits |= Trait::is_glossy;
    if (is_flat_shaded) traits |= Trait::is_flat_shaded;
    if (is_metal) traits |= Trait::is_metal;
    if (transmits()) traits |= Trait::transmits;
    if (transmits_diffusely()) traits |= Trait::transmits_diffusely;
    if (is_solid) traits |= Trait::is_solid;
    if (is_solid && dispersed_iors) traits |= Trait::disperses;
    if (model == Model::mirror || is_polished_metal || is_solid) traits |= Trait::makes_caustics;
    if (model == Model::mirror || transmits()) traits |= Trait::shows_other_objects;
    if (max_component(s.emissive) > 0) traits |= Trait::emits;
    if (is_double_sided) traits |= Trait::is_double_sided;
    if (!maps.empty() || s.anisotropy.w > 0 || is_metal || transmits_diffusely()) traits |= Trait::varies;
    if (maps[MapId::lightmap]) traits |= Trait::has_lightmap;
    return traits;
}

}  // namespace tintype::trace
