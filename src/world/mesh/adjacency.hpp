#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

using IndexList = std::vector<std::uint32_t>;

constexpr std::uint32_t no_neighbour = ~0U;

// For the edge that starts at each corner, the corner at which the triangle across it has that edge start. Vertices at
// one position count as one, and neighbours are mutual, also where more than two triangles meet.
IndexList edge_neighbours(const Mesh& mesh, const IndexList& welded);

// Six for each triangle, as GL_TRIANGLES_ADJACENCY takes them. An open edge gets the triangle's own third vertex.
// With `weld`, each is the first vertex at its position, so that shared edges come out bit for bit the same.
IndexList triangles_with_adjacency(const Mesh& mesh, bool weld);

// Two for each line, or for each edge of the triangles.
IndexList edges_of(const Mesh& mesh);

// Four for each of those, as GL_LINES_ADJACENCY takes them. A loose end is repeated.
IndexList lines_with_adjacency(const Mesh& mesh);

// Four for each two triangles that follow each other and share an edge. Empty unless all pair up.
IndexList quads_of(const Mesh& mesh);

// For each vertex, the way to move so that every face around its position moves out by 1: the same for all the
// vertices there, so that moving them opens no crack.
std::vector<glm::vec3> extrusion_directions(const Mesh& mesh, const IndexList& welded);

}  // namespace tintype
