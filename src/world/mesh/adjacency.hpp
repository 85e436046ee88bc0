#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

using IndexList = std::vector<std::uint32_t>;

constexpr std::uint32_t no_neighbour = ~0U;

// Half-edge twins. Each corner stands for the edge that starts at it, and maps to the corner for the same edge in the
// adjacent triangle, or to `no_neighbour`. Vertices at one position count as one. The pairing is symmetric, even where
// more than two triangles share an edge.
IndexList edge_neighbours(const Mesh& mesh, const IndexList& welded);

// Six indices per triangle, for GL_TRIANGLES_ADJACENCY. A boundary edge gets the triangle's own third vertex. With
// `weld`, each index is that of the first vertex at its position, so that shared edges are bit-identical.
IndexList triangles_with_adjacency(const Mesh& mesh, bool weld);

// Two indices per line, or per distinct edge of the triangles.
IndexList edge_indices(const Mesh& mesh);

// Four indices per line of edge_indices(), for GL_LINES_ADJACENCY. An end without a neighbour repeats its own vertex.
IndexList lines_with_adjacency(const Mesh& mesh);

// Four indices per pair of consecutive triangles that share an edge. Empty unless all triangles pair up.
IndexList quad_indices(const Mesh& mesh);

// For each vertex, the displacement that moves every face around its position outward by 1. Vertices at one position
// get the same displacement, so that extruding opens no cracks.
std::vector<glm::vec3> extrusion_directions(const Mesh& mesh, const IndexList& welded);

}  // namespace tintype
