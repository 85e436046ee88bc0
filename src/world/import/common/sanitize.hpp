#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Repairs what exporters get wrong: normals that are zero or not of unit length, tangents that are zero, and NaN in the
// other attributes. Returns false when a position is not finite, which cannot be repaired.
bool sanitize_attributes(Mesh& mesh);

// Renumbers `indices`, which must not be empty, to skip unused vertices. Returns the old index of each new vertex. Many
// files share one large vertex list among all their meshes.
std::vector<std::uint32_t> compact_indices(std::vector<std::uint32_t>& indices);

}  // namespace tintype
