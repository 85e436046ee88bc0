#pragma once

#include "render/user_shaders/user_geometry.hpp"
#include "render/user_shaders/user_inputs.hpp"

namespace tintype {

// One mesh instance, ready to be drawn by a user's program.
class UserMeshDraw {
public:
    // All but `resources` must outlive it.
    UserMeshDraw(const MeshInstance& instance, const ProgramSettings& settings, const UserProgram& program,
                 const UserInputs& inputs, const ShaderResources& resources);

    gl::Primitive primitive() const { return geometry_.geometry.primitive; }

    using Submit = std::function<void(const gl::Draw&, const UserInputs&, const BuiltInUniforms&)>;

    // Completes `draw` with the geometry and the inputs, and calls `submit` for each draw call. A copy of the mesh has
    // a call of its own, unless the program reads `instance_matrix`.
    void for_each_call(const gl::Draw& draw, BuiltInUniforms built_ins, const Submit& submit) const;

private:
    const MeshInstance& instance_;
    const UserInputs& shared_inputs_;
    std::optional<UserInputs> object_inputs_;
    ColorSpace color_space_;
    bool has_back_colors_;
    glm::dvec4 color_;
    mutable UserGeometry geometry_;
};

// What feeds a glsl material. Throws bad input for a key that its program does not declare.
UserInputs material_inputs(const Material& material, const UserProgram& program, const ShaderResources& resources);

}  // namespace tintype
