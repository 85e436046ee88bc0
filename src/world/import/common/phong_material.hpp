#pragma once

#include "world/model/model.hpp"

namespace tintype {

// A material as MTL, FBX and Collada files give it: Phong's terms, and sometimes physical ones beside them.
struct PhongMaterial {
    std::optional<glm::vec3> diffuse{};  // Colours are linear.
    std::optional<glm::vec3> specular{};
    std::optional<glm::vec3> emissive{};
    double opacity = 1;
    std::optional<double> shininess{};  // Blinn's exponent.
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
    OptionalTexture bump_map{};  // Heights, or a normal map: exporters put both here.
    double bump_scale = 1;
};

MaterialPtr convert_material(const PhongMaterial& phong);

// For a mesh whose file gives it none: a matte grey, or else the mesh's vertex colours.
MaterialPtr default_material(const Mesh& mesh);

}  // namespace tintype
