#pragma once

#include "render/pipeline/shader_resources.hpp"
#include "render/pipeline/user_program.hpp"

namespace tintype {

// Throws bad input for an entry of `attributes` that names neither a mesh attribute nor a compute buffer.
void check_attribute_settings(const GlslMaterial& glsl, const ComputeOutputs& compute);

// The buffer that "@compute:NAME" names.
const gl::Attribute& compute_buffer(const Setting& setting, const ComputeOutputs& compute);

// The instance's mesh with the program's own attribute names, as the primitives that its stages take. `color` is used
// if the mesh has no vertex colours.
gl::Geometry user_geometry(const MeshInstance& instance, const UserProgram& program, glm::vec4 color,
                           const ShaderResources& resources);

}  // namespace tintype
