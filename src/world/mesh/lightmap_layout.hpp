#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Whether its second set of texture coordinates gives each triangle a place of its own in the unit square.
bool has_lightmap_coordinates(const Mesh& mesh);

// The mesh with a second set of texture coordinates in which no two triangles overlap. It depends on the mesh alone, so
// a saved lightmap fits it again. A flat mesh that its first set covers once keeps that.
Mesh with_lightmap_coordinates(const Mesh& mesh);

// Where each mesh's square lies in its object's lightmap: (scale, scale, offset, offset).
std::vector<glm::vec4> lightmap_cells(const std::vector<const Mesh*>& meshes);

}  // namespace tintype
