#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Whether the second set of texture coordinates lays the triangles out in the unit square without overlap.
bool has_lightmap_coordinates(const Mesh& mesh);

// The mesh with a second set of texture coordinates in which no two triangles overlap. The layout depends only on the
// mesh, so a saved lightmap still fits. If the first set covers the unit square exactly once, as on a plane, it is
// reused.
Mesh with_lightmap_coordinates(const Mesh& mesh);

// Where each mesh's square lies in its object's lightmap: (scale, scale, offset, offset).
std::vector<glm::vec4> lightmap_atlas_cells(const std::vector<const Mesh*>& meshes);

}  // namespace tintype
