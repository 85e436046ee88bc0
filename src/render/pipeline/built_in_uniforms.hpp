#pragma once

#include "render/core/drawable.hpp"

namespace tintype {

// An array of matrices, vectors or numbers.
struct UniformValue {
    std::vector<double> numbers{};
    int rows = 1;
    int columns = 1;

    // Converts to the uniform's type. It drops components, or pads them from an identity matrix or from (0, 0, 0, 1).
    std::vector<double> shaped_like(const gl::Variable& uniform) const;
};

// The values that tintype provides to a user's shader. A uniform gets one by being named u_NAME, or by "@NAME".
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

    // The name of the value that a uniform of this name gets automatically, or "".
    static std::string implicit_source(const std::string& uniform);
};

}  // namespace tintype
