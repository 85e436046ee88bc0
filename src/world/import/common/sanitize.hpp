#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Mends what exporters get wrong: normals that are zero or not of unit length, tangents that are zero, and NaN among
// the other attributes. False when a position is not finite, which nothing can mend.
bool sanitize_attributes(Mesh& mesh);

// Renumbers the indices, of which there must be some, to skip unused vertices, and returns the old numbers. Many files
// give all their meshes one large list of vertices.
std::vector<std::uint32_t> compact_indices(std::vector<std::uint32_t>& indices);

}  // namespace tintype
