#pragma once

#include "scene/user_shader.hpp"

namespace tintype {

// "position", "normal", "uv", "uv1", "color" or "tangent".
bool is_mesh_attribute(const std::string& name);

// A vertex shader, without its #version line, that gives what the next stage's text declares. Positions and normals are
// in world space. What each input means is taken from `attributes`, or else from its name and type.
std::string default_vertex_shader(const std::string& version, const std::string& next_stage,
                                  const std::vector<Setting>& attributes);

}  // namespace tintype
