#pragma once

#include "world/snapshot.hpp"

namespace tintype {

// Saved lightmaps name the layout that they were made for. Layout 1 does not look for overlaps.
constexpr int newest_lightmap_layout = 2;

// An object that has a lightmap keeps its layout, so that one set of coordinates serves both.
inline int layout_for_baking(const Object& object) {
    return object.lightmap ? object.lightmap_layout : newest_lightmap_layout;
}

// Whether its second set of texture coordinates gives each triangle a place of its own in the unit square.
bool has_lightmap_coordinates(const Mesh& mesh, int layout);

// The mesh with a second set of texture coordinates in which no two triangles overlap. It depends on the mesh alone, so
// a saved lightmap fits it again. A flat mesh that its first set covers once keeps that.
Mesh with_lightmap_coordinates(const Mesh& mesh, int layout);

// Where each part's square lies in its object's lightmap: (scale, scale, offset, offset).
std::vector<glm::vec4> lightmap_cells(const std::vector<const MeshInstance*>& instances);

}  // namespace tintype
