#pragma once

#include <optional>
#include <string>

// What shaders' inputs usually mean, going by their names. It serves hints, and shaders that come without a scene.
namespace tintype {

// A built-in value, such as "@model_view_projection" for uMVP, or "". `rows` and `columns` are those of its type.
std::string likely_uniform_source(const std::string& name, int rows, int columns);

// A usual value for each component of a term of Phong's model or the like, such as Ks or shininess.
std::optional<double> likely_lighting_constant(const std::string& name);

// A mesh attribute, such as "uv" for aTexCoords, or "".
std::string likely_attribute_source(const std::string& name);

// A material's texture, such as "@material.normal" for normalMap, or "".
std::string likely_texture_source(const std::string& name);

}  // namespace tintype
