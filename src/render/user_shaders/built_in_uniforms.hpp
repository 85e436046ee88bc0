#pragma once

#include "render/core/drawable.hpp"
#include "render/user_shaders/conventions.hpp"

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
    glm::dvec2 depth_range{1, 2};
    // From world space to the clip space of the light that casts users' shadows, if that is known already.
    std::optional<glm::dmat4> light_clip{};
    const MeshInstance* instance = nullptr;
    glm::dvec4 color{1};
    PassSlice slice{};

    // UserInputs fills these in.
    ColorSpace color_space = ColorSpace::linear;
    Conventions conventions{};
    std::function<glm::dvec3(const std::string& sampler)> size_of{};

    static BuiltInUniforms of(const SceneSnapshot& snapshot, const ViewSettings& view, double time);
    static BuiltInUniforms of(const SceneSnapshot& snapshot, const Pass& pass, const MeshInstance& instance);

    // NAME, NAME[INDEX] or NAME:LIGHT for one of the lights, "size:SAMPLER", or "NAME % NUMBER", also with * and /.
    std::optional<UniformValue> find(const std::string& name, const SourceLocation& location) const;

    static const std::vector<std::string>& names();

    // The name of the value that a uniform of this name gets automatically, or "".
    static std::string implicit_source(const std::string& uniform);

    // Whether that value also goes to a uniform that the shader initialises. Names as plain as u_level often mean
    // something else.
    static bool replaces_initialiser(const std::string& source);
};

// The material that "@material" refers to. For a glsl material on a model, it is the model's own.
const Material& referred_material(const MeshInstance& instance);

glm::dvec4 material_color(const Material& material, ColorSpace color_space);

}  // namespace tintype
