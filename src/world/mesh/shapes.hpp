#pragma once

#include "scene/shape.hpp"
#include "world/mesh/mesh.hpp"

namespace tintype {

// `heights` is a terrain's height map, or null.
Mesh build_shape(const Shape& shape, const FileData* heights);

// An upper bound on the shape's index count, without building the mesh.
std::int64_t count_indices(const Shape& shape);

}  // namespace tintype
