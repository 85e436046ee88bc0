#pragma once

#include "world/import/gltf/file.hpp"
#include "world/mesh/mesh.hpp"

namespace tintype {

// One primitive, with only the vertices that it uses. Empty when it has no positions.
// `uv_sets` are the numbers of the TEXCOORD attributes to keep.
Mesh read_gltf_primitive(GltfFile& file, const JsonView& primitive, const std::vector<int>& uv_sets);

}  // namespace tintype
