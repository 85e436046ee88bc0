#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Fewer triangles over the same vertices, which stray from the surface by about `tolerance` at most, in the mesh's
// units. Where that would lose much of the surface, as it would of hair or leaves, they are the mesh's own.
std::vector<std::uint32_t> coarse_triangles(const Mesh& mesh, double tolerance);

}  // namespace tintype
