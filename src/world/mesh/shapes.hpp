#pragma once

#include "scene/shape.hpp"
#include "world/mesh/mesh.hpp"

namespace tintype {

// `heights` is a terrain's image, if it has one.
Mesh build_shape(const Shape& shape, const FileData* heights);

// At most; without building it.
std::int64_t count_indices(const Shape& shape);

}  // namespace tintype
