#pragma once

#include "world/mesh/mesh.hpp"

#include <optional>

namespace tintype::trace {

// The volume within a mesh. It is negative if the triangles face inward, and absent if the mesh is not closed.
std::optional<double> enclosed_volume(const Mesh& mesh);

}  // namespace tintype::trace
