#pragma once

#include "render/core/drawable.hpp"

namespace tintype {

// An array of matrices, vectors or numbers.
struct UniformValue {
    std::vector<double> numbers{};
    int rows = 1;
    int columns = 1;

    // In the uniform's own shape: cut down, or filled up as from an identity matrix or (0, 0, 0, 1).
    std::vector<double> shaped_like(const gl::Variable& uniform) const;
};

// What tintype can feed to a user's shader: as u_NAME, or to any uniform as "@NAME".
struct BuiltInUniforms {
    const SceneSnapshot& snapshot;
    glm::dmat4 model{1};
    glm::dmat4 view{1};
    glm::dmat4 projection{1};
    glm::dvec2 resolution{1};
    double time = 0;
    glm::dmat4 shadow_matrix{1};
    glm::dvec4 color{1};
    std::vector<glm::dvec3> channel_sizes{4, {0, 0, 1}};
    ColorSpace color_space = ColorSpace::linear;

    static BuiltInUniforms of(const SceneSnapshot& snapshot, const Pass& pass, const glm::dmat4& model);

    // NAME, or NAME[INDEX] for one of the lights.
    std::optional<UniformValue> find(const std::string& name) const;

    static const std::vector<std::string>& names();

    // The name of what a uniform gets without being asked, or "".
    static std::string implicit_source(const std::string& uniform);
};

}  // namespace tintype
