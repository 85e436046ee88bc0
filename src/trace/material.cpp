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
    material.ior = float(pbr.ior);
    if (pbr.dispersion > 0) material.dispersed_iors = pbr.iors();
    material.absorption = pbr.absorption();
    material.iridescence_ior = float(pbr.iridescence_ior);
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
    material.reflectivity = float(phong.reflectivity);
    material.ior = float(phong.ior);
    s.transmission = float(phong.refractivity);
}

}  // namespace

Material::Material(const tintype::Material& source)
    : opacity(float(source.opacity)), alpha_cutoff(float(source.alpha_cutoff)), is_double_sided(source.double_sided) {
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
                              bands = float(toon.bands);
                              rim = float(toon.rim);
                          },
                          [&](const Mirror&) {
                              model = Model::mirror;
                              factors.roughness = 0;
                          },
                          [&](const Water& water) {
                              model = Model::water;
                              factors.roughness = 0.06F;
                              factors.transmission = 1;
                              ior = 1.333F;
                              absorption = water.absorption();
                              deep_color = water.deep_color;
                          },
                          [&](const ShadowCatcher&) { model = Model::shadow_catcher; }, [](const Unlit&) {},
                          [](const GlslMaterial&) {}},
               source.type);
}

bool Material::makes_caustics() const {
    const bool is_polished_metal =
        model == Model::pbr && factors.metallic > 0.9F && factors.roughness <= 0.1F && !maps[MapId::metallic_roughness];
    return model == Model::mirror || is_polished_metal || (is_solid && transmits());
}

}  // namespace tintype::trace
