#pragma once

#include "world/model/model.hpp"

namespace tintype {

constexpr glm::vec3 default_grey(0.5F);

// A material as MTL, FBX and Collada files describe it: Phong parameters, sometimes with PBR parameters too.
struct PhongMaterial {
    std::optional<glm::vec3> diffuse{};  // Colours are linear.
    std::optional<glm::vec3> specular{};
    std::optional<glm::vec3> emissive{};
    double opacity = 1;
    std::optional<double> shininess{};  // The Blinn-Phong exponent.
    std::optional<double> roughness{};
    std::optional<double> metallic{};
    bool unlit = false;

    OptionalTexture diffuse_map{};
    OptionalTexture emissive_map{};
    OptionalTexture opacity_map{};
    OptionalTexture roughness_map{};
    OptionalTexture metallic_map{};
    OptionalTexture occlusion_map{};
    OptionalTexture normal_map{};
    OptionalTexture bump_map{};  // A height map or a normal map: exporters put both here.
    double bump_scale = 1;
};

MaterialPtr convert_material(const PhongMaterial& phong, std::string name = {});

// The material for a mesh that has none: its vertex colours if it has any, and otherwise matte grey.
MaterialPtr default_material(const Mesh& mesh, std::string name = {});

}  // namespace tintype
