#pragma once

#include "scene/material_maps.hpp"
#include "trace/math.hpp"
#include "trace/texture.hpp"

namespace tintype::trace {

// A material's values at one point. OpenGL computes them for what the camera sees, and Scene::surface_at() for what
// rays meet. They mean the same as in shaders/materials/surface.glsl and shaders/globals.glsl.
struct Surface {
    glm::vec3 normal{0};
    glm::vec3 color{1};
    glm::vec3 emissive{0};
    float metallic = 0;
    float roughness = 1;

    glm::vec4 dielectric{0.04F, 0.04F, 0.04F, 1};
    glm::vec2 clearcoat{0};
    glm::vec3 clearcoat_normal{0};
    glm::vec4 sheen{0};
    float transmission = 0;
    glm::vec4 diffuse_transmission{0};
    glm::vec2 iridescence{0};
    glm::vec4 anisotropy{0};

    // For phong and toon.
    glm::vec3 ambient{0};
    glm::vec3 specular{0};
    float shininess = 1;
    float indirect_gain = 1;  // It puts the environment's light on a toon surface into bands.
};

enum class Model { pbr, phong, toon, mirror, water, unlit, shadow_catcher };

// A material's maps. Each shape has a copy, so they are shared.
class Maps {
public:
    const Map& operator[](MapId id) const {
        static const Map white;
        return maps_[std::size_t(id)] ? *maps_[std::size_t(id)] : white;
    }
    void set(MapId id, Map map) { maps_[std::size_t(id)] = std::make_shared<const Map>(std::move(map)); }
    void remove(MapId id) { maps_[std::size_t(id)] = nullptr; }

private:
    std::array<std::shared_ptr<const Map>, std::size_t(MapId::count)> maps_;
};

// A material of the scene, reduced to what rays need.
struct Material {
    Material() = default;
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

    float ior = 1.5F;
    std::optional<glm::vec3> dispersed_iors{};  // For red, green and blue.
    bool is_solid = false;    // Light is refracted into it and out again. Otherwise, it passes as through a thin sheet.
    glm::vec3 absorption{0};  // Per metre.
    float iridescence_ior = 1.3F;
    float least_iridescence_thickness = 0;  // The factor is the greatest.
    bool has_glossiness_map = false;

    float reflectivity = 0;  // For phong.
    bool is_metal = false;
    float bands = 1;  // For toon.
    float rim = 0;
    glm::vec3 deep_color{0};  // For water.

    bool transmits() const { return factors.transmission > 0; }

    bool transmits_diffusely() const { return factors.diffuse_transmission.a > 0; }

    // Whether it sends light on in so narrow a beam that paths would not find a small light through it.
    bool makes_caustics() const;

    // Whether it shows other objects also where nothing is traced.
    bool shows_other_objects() const { return model == Model::mirror || transmits(); }
};

}  // namespace tintype::trace
