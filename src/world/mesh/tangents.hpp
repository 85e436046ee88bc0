#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

// Tangents in MikkTSpace's convention (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008), from one set of
// texture coordinates. Vertices where the coordinates are mirrored are split. Needs normals.
void add_tangents(Mesh& mesh, int uv_set);

}  // namespace tintype
