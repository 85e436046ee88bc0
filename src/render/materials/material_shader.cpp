#include "render/materials/material_shader.hpp"

#include "base/sampling.hpp"
#include "render/textures/maps.hpp"
#include "render/user_shaders/hooks.hpp"
#include "render/user_shaders/user_textures.hpp"

#include <glm/gtc/constants.hpp>

#include <algorithm>

namespace tintype {
namespace {

class MaterialShaderBuilder {
public:
    MaterialShaderBuilder(const Material& material, const ShaderResources& resources, const ViewGlobals& globals)
        : material_(material), resources_(resources), globals_(globals) {}

    MaterialShader make() {
        std::vector<MapSlot> slots = map_slots(material_);
        if (material_.as<Glass>() != nullptr) {
            static const Material plain;
            for (const MapSlot& slot : map_slots(plain))
                if (std::ranges::count(slots, slot.name, &MapSlot::name) == 0) slots.push_back(slot);
        }
        shader_.has_maps =
            std::ranges::any_of(slots, [](const MapSlot& slot) { return slot.texture && slot.kind != MapKind::light; });
        shader_.translucent =
            add_maps(options_, slots, resources_.textures, resources_.outputs) || material_.opacity < 1;
        options_.define("INTERPOLATION", material_.interpolation == Interpolation::smooth ? "smooth" : "noperspective")
            .define_if(material_.blends_vertex_colors_in_srgb, "SRGB_GRADIENTS")
            .set("u_color", glm::vec4(material_.color, material_.opacity))
            .set("u_alpha_cutoff", material_.alpha_cutoff);
        std::visit([&](const auto& type) { add(type); }, material_.type);
        add_lit(material_.lit() != nullptr ? *material_.lit() : Lit{});
        options_.define_if(shader_.displaced, "DISPLACED");
        return std::move(shader_);
    }

private:
    void add_lit(const Lit& lit) {
        options_.set("u_emissive", glm::dvec3(lit.emissive) * lit.emissive_strength)
            .set("u_normal_scale", lit.normal_scale)
            .set("u_bump_height", lit.bump_height);
        if (lit.parallax) {
            options_.define_if(lit.parallax->self_shadows, "RELIEF_SHADOWS")
                .set("u_parallax_depth", lit.parallax->depth);
            shader_.deferred = DeferredKind::none;
        }
        if (lit.displacement) options_.set("u_displacement_scale", lit.displacement->scale);
        if (lit.displacement || lit.smoothing > 0) {
            options_.define_if(lit.smoothing > 0, "SMOOTHED")
                .set("u_smoothing", lit.smoothing)
                .set("u_edge_pixels", lit.displacement ? 3 : 8);
            shader_.displaced = true;
            shader_.tessellated = lit.smoothing > 0 || lit.displacement->tessellation;
        }
        if (material_.lit() != nullptr && lit.hooks)
            shader_.hooks.emplace(add_hooks(options_, *material_.lit()->hooks, resources_));
    }

    void add(const Unlit&) {
        options_.include("material", "materials/unlit.glsl");
        shader_.is_lit = false;
    }

    void add(const ShadowCatcher&) {
        options_.include("material", "materials/shadow_catcher.glsl");
        shader_.casts_shadows = false;
    }

    static void add(const GlslMaterial&) {
        throw std::logic_error("internal error: a user's program has no surfacing");
    }

    void add(const Mirror&) {
        options_.include("material", "materials/mirror.glsl");
        shader_.is_lit = false;
    }

    void add(const Phong& phong) {
        const bool is_mapped = phong.reflectivity > 0 || phong.refractivity > 0;
        options_.include("material", "materials/phong.glsl")
            .define_if(phong.shading == Shading::vertex, "SHADING_VERTEX")
            .define_if(phong.shading == Shading::flat, "SHADING_FLAT")
            .define_if(is_mapped, "ENVIRONMENT_MAPPED")
            .define_if(phong.reflection_map.has_value(), "OWN_REFLECTION")
            .set("u_ambient", phong.ambient.value_or(material_.color))
            .set("u_specular", phong.specular)
            .set("u_shininess", phong.shininess)
            .set("u_metal", phong.metal)
            .set("u_environment_mapping", glm::dvec3(phong.reflectivity, phong.refractivity, 1 / phong.ior));
        if (phong.reflection_map && std::holds_alternative<CubeTexture>(phong.reflection_map->type))
            options_.define("REFLECTION_CUBE")
                .bindings.set_value("u_reflection_cube",
                                    std::vector{user_texture(*phong.reflection_map, {.layout = gl::TextureType::cube},
                                                             {ColorSpace::linear}, resources_)});
        if (phong.shading == Shading::pixel && !is_mapped) shader_.deferred = DeferredKind::phong;
    }

    void add(const Toon& toon) {
        options_.include("material", "materials/toon.glsl")
            .set("u_bands", toon.bands)
            .set("u_specular", toon.specular)
            .set("u_shininess", toon.shininess)
            .set("u_rim", toon.rim);
    }

    void add(const Glass& glass) { add(glass.as_pbr()); }

    void add(const Pbr& pbr) {
        struct Layer {
            Macro macro;
            bool is_present;
        };
        const std::vector<Layer> layers{
            {"CUSTOM_SPECULAR", pbr.ior != 1.5 || pbr.specular.value != 1 || pbr.specular.map ||
                                    pbr.specular_color != glm::vec3(1) || pbr.specular_color_map},
            {"CLEARCOAT", pbr.clearcoat.value > 0},
            {"SHEEN", pbr.sheen_color != glm::vec3(0)},
            {"TRANSMISSION", pbr.transmission.value > 0},
            {"DISPERSION", pbr.transmission.value > 0 && pbr.dispersion > 0},
            {"DIFFUSE_TRANSMISSION", pbr.diffuse_transmission.value > 0},
            {"IRIDESCENCE", pbr.iridescence.value > 0},
            {"ANISOTROPY", pbr.anisotropy.value > 0}};
        shader_.deferred = DeferredKind::pbr;
        for (const auto& [macro, is_present] : layers) {
            options_.define_if(is_present, macro);
            if (is_present) shader_.deferred = DeferredKind::none;
        }
        shader_.refracts = pbr.transmission.value > 0;
        shader_.is_rough = pbr.roughness > 0;
        const double anisotropy_angle = glm::radians(pbr.anisotropy_rotation);
        options_.include("material", "materials/pbr.glsl")
            .define_if(pbr.glossiness_in_specular_map, "GLOSSINESS_IN_SPECULAR_MAP")
            .set("u_metallic", pbr.metallic)
            .set("u_roughness", pbr.roughness)
            .set("u_occlusion_strength", pbr.occlusion_strength)
            .set("u_dielectric", glm::dvec4(pbr.dielectric_f0(), pbr.specular.value))
            .set("u_clearcoat",
                 glm::dvec3(pbr.clearcoat.value, pbr.clearcoat_roughness.value, pbr.clearcoat_normal_scale))
            .set("u_sheen", glm::vec4(pbr.sheen_color, pbr.sheen_roughness.value))
            .set("u_transmission", glm::dvec2(pbr.transmission.value, 1 / pbr.ior))
            .set("u_refraction_ratios", 1.0 / pbr.iors())
            .set("u_diffuse_transmission", glm::dvec4(pbr.diffuse_transmission_color, pbr.diffuse_transmission.value))
            .set("u_absorption", pbr.absorption())
            .set("u_iridescence", glm::dvec4(pbr.iridescence.value, pbr.iridescence_ior, pbr.iridescence_thickness))
            .set("u_anisotropy",
                 glm::dvec3(std::cos(anisotropy_angle), std::sin(anisotropy_angle), pbr.anisotropy.value));
    }

    // A sum of Gerstner waves. Each is shorter than the last, nearly as steep, and may turn further from the wind.
    void add(const Water& water) {
        constexpr int count = 16;
        constexpr double gravity = 9.81;
        RandomNumbers random(1);
        std::vector<glm::dvec4> waves;
        for (int i = 0; i < count; ++i) {
            const double number = glm::two_pi<double>() / (water.wavelength * std::pow(0.8, i));
            const double angle =
                glm::radians(water.direction) + (i == 0       ? 0
                                                 : i % 2 == 0 ? 1
                                                              : -1) *
                                                    (0.25 + random.next() * std::min(0.5 + 0.1 * i, 1.3));
            const glm::dvec2 vector = number * glm::dvec2(std::sin(angle), std::cos(angle));
            const double phase = glm::dot(vector, {globals_.origin.x, globals_.origin.z}) -
                                 std::sqrt(gravity * number) * water.speed * globals_.time;
            waves.emplace_back(vector, 0.3 * water.wave_height * std::pow(0.76, i),
                               std::fmod(phase + 7 * random.next(), glm::two_pi<double>()));
        }
        options_.include("material", "materials/water.glsl")
            .define("WAVES", count)
            .set("u_waves", waves)
            .set("u_edge_pixels", 4)
            .set("u_deep_color", water.deep_color)
            .set("u_absorption", water.absorption());
        shader_.displaced = shader_.tessellated = shader_.refracts = true;
        shader_.casts_shadows = false;
    }

    const Material& material_;
    ShaderResources resources_;
    const ViewGlobals& globals_;
    MaterialShader shader_;
    ShaderOptions& options_ = shader_.options;
};

}  // namespace

MaterialShader make_material_shader(const Material& material, const ShaderResources& resources,
                                    const ViewGlobals& globals) {
    return MaterialShaderBuilder(material, resources, globals).make();
}

double mean_scale(const MeshInstance& instance) {
    const glm::dmat3 axes(instance.matrix_of(0));
    return (glm::length(axes[0]) + glm::length(axes[1]) + glm::length(axes[2])) / 3;
}

double refracting_thickness(const Material& material, const Mesh& mesh) {
    const glm::dvec3 size = mesh.bounds.size();
    if (const auto* glass = material.as<Glass>()) return glass->thickness.value_or(std::min({size.x, size.y, size.z}));
    if (material.as<Phong>() != nullptr) return std::min({size.x, size.y, size.z});
    return material.as<Pbr>() != nullptr ? material.as<Pbr>()->thickness.value : 0;
}

}  // namespace tintype
