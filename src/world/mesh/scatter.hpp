#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

double surface_area(const Mesh& mesh, const glm::dmat4& transform);

// `count` points spread evenly at random over the triangles, or else over the vertices, each with what the mesh has
// there.
Mesh scatter_over(const Mesh& mesh, int count);

}  // namespace tintype
