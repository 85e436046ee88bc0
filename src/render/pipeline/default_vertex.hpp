#pragma once

#include "scene/user_shader.hpp"

namespace tintype {

// "position", "normal", "uv", "uv1", "color" or "tangent".
bool is_mesh_attribute(const std::string& name);

// Generates a vertex shader, without its #version line, whose outputs are the inputs that `next_stage` declares.
// Positions and normals are in world space. An input's meaning is taken from `attributes`, or else from its name and
// type.
std::string default_vertex_shader(const std::string& version, const std::string& next_stage,
                                  const std::vector<Setting>& attributes);

}  // namespace tintype
