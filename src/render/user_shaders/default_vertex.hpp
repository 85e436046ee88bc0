#pragma once

#include "scene/shader_inputs.hpp"

namespace tintype {

// Generates a vertex shader, without its #version line, whose outputs are the inputs that `next_stage` declares.
// Positions and normals are in world space. An input's meaning is taken from `attributes`, or else from its name and
// type.
std::string default_vertex_shader(const std::string& version, const std::string& next_stage,
                                  const std::map<std::string, AttributeSource>& attributes);

}  // namespace tintype
