#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

double surface_area(const Mesh& mesh, const glm::dmat4& transform);

// `count` random points, distributed uniformly over the triangles, or over the vertices if there are no triangles. Each
// point interpolates the mesh's attributes.
Mesh sample_surface_points(const Mesh& mesh, int count);

}  // namespace tintype
