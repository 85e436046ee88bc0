#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Simplifies a mesh: returns the indices of fewer triangles over the same vertices, with an error of at most about
// `tolerance`, in the mesh's units. If that would lose much of the surface area, as with hair or leaves, it returns the
// original triangles.
std::vector<std::uint32_t> simplified_indices(const Mesh& mesh, double tolerance);

}  // namespace tintype
