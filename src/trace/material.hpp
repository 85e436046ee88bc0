#pragma once

#include "scene/material_maps.hpp"
#include "trace/math.hpp"
#include "trace/texture.hpp"

namespace tintype::trace {

// A material's values at one point, or at one point for each lane. OpenGL computes them for what the camera sees, and
// Scene::surface_at() for what rays meet. They mean the same as in shaders/materials/surface.glsl and
// shaders/globals.glsl.
template <class Float, class Vec2, class Vec3, class Vec4>
struct SurfaceOf {
    Vec3 normal, color, emissive;
    Float metallic, roughness;
    Vec4 dielectric;
    Float transmission, ior;

    // The rest is read only with Trait::has_layers.
    Vec2 clearcoat;
    Vec3 clearcoat_normal;
    Vec4 sheen, diffuse_transmission, anisotropy;
    Vec2 iridescence;
    Float iridescence_ior;

    // For phong, toon and water.
    Vec3 ambient, specular, deep_color;
    Float shininess, reflectivity, bands, rim;
    Float indirect_gain;  // It puts the environment's light on a toon surface into bands.
};
using Surface = SurfaceOf<float, glm::vec2, glm::vec3, glm::vec4>;

enum class Model { pbr, phong, toon, mirror, water, unlit, shadow_catcher };

// What paths ask of a shape, as bits. The lowest ones name its model.
struct Trait {
    enum : std::uint32_t {
        has_layers = 1 << 8,
        is_metal = 1 << 9,  // For phong.
        transmits = 1 << 10,
        transmits_diffusely = 1 << 11,
        is_solid = 1 << 12,
        disperses = 1 << 13,
        // It sends light on in so narrow a beam that paths would not find a small light through it.
        makes_caustics = 1 << 14,
        shows_other_objects = 1 << 15,  // Also where nothing is traced.
        emits = 1 << 16,
        is_double_sided = 1 << 17,
        varies = 1 << 18,     // Its surface is not the same everywhere.
        has_holes = 1 << 19,  // Its opacity may be below 1.
        has_lightmap = 1 << 20,
        receives_shadows = 1 << 21,
        is_closed = 1 << 22,  // For a solid.
        may_touch = 1 << 23,  // It transmits, and another surface may lie right behind it.
        is_glossy = 1 << 24,
        is_flat_shaded = 1 << 25,
    };
};

constexpr std::uint32_t trait_of(Model model) {
    return 1U << int(model);
}

// A material's maps. Each shape has a copy, so they are shared.
class Maps {
public:
    const Map& operator[](MapId id) const {
        static const Map white;
        return maps_[std::size_t(id)] ? *maps_[std::size_t(id)] : white;
    }
    void set(MapId id, Map map) { maps_[std::size_t(id)] = std::make_shared<const Map>(std::move(map)); }
    void remove(MapId id) { maps_[std::size_t(id)] = nullptr; }
    bool empty() const { return std::ranges::count(maps_, nullptr) == std::ssize(maps_); }

private:
    std::array<std::shared_ptr<const Map>, std::size_t(MapId::count)> maps_;
};

// A material of the scene, reduced to what rays need.
struct Material {
    Material();  // White and matte.
    explicit Material(const tintype::Material& source);

    Model model = Model::unlit;
    Surface factors{};  // The maps multiply these.
    Maps maps{};
    float opacity = 1;
    float alpha_cutoff = 0.5F;
    bool is_double_sided = true;
    bool is_flat_shaded = false;
    float normal_scale = 1;
    float clearcoat_normal_scale = 1;
    float bump_height = 0;

    std::optional<glm::vec3> dispersed_iors{};  // For red, green and blue.
    bool is_solid = false;    // Light is refracted into it and out again. Otherwise, it passes as through a thin sheet.
    glm::vec3 absorption{0};  // Per metre.
    float scattering_thickness = 0;         // The way of diffusely transmitted light from one crossing, in metres.
    float least_iridescence_thickness = 0;  // The factor is the greatest.
    bool has_glossiness_map = false;
    bool is_metal = false;  // For phong.

    bool transmits() const { return factors.transmission > 0; }
    bool transmits_diffusely() const { return factors.diffuse_transmission.a > 0; }
    std::uint32_t traits() const;
};

}  // namespace tintype::trace
