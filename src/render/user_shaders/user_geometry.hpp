#pragma once

#include "render/user_shaders/user_program.hpp"

// Vertex input for users' programs. Each function throws bad input for an attribute that nothing feeds, and for a
// buffer that is too short for the draw.
namespace tintype {

struct UserGeometry {
    gl::Geometry geometry{};
    // The program reads each copy's whole matrix as an attribute, so one call draws them all.
    bool is_instanced = false;
    std::vector<std::string> copy_colors{};  // If it does not, these attributes take each copy's colour.
};

// The instance's mesh under the program's own attribute names, as the primitives that its stages take. `color` is
// gl_Color, if the mesh has no vertex colours.
UserGeometry mesh_geometry(const MeshInstance& instance, const ProgramSettings& settings, const UserProgram& program,
                           glm::vec4 color, const ShaderResources& resources);

// What covers a whole target: a triangle, or for a vertex shader with attributes a square from -1 to 1.
gl::Geometry screen_geometry(const ProgramSettings& settings, const UserProgram& program,
                             const ShaderResources& resources);

// Vertices that have no mesh.
gl::Geometry vertex_geometry(const VertexDraw& draw, const ProgramSettings& settings, const UserProgram& program,
                             const ShaderResources& resources);

}  // namespace tintype
