#pragma once

#include "world/import/gltf/file.hpp"
#include "world/model/model.hpp"

namespace tintype {

// `entry` may be absent, for glTF's default material. `uv_sets` lists the TEXCOORD attributes that the mesh will keep;
// a texture that needs another adds it.
Material read_gltf_material(GltfFile& file, const JsonView& entry, std::vector<int>& uv_sets);

}  // namespace tintype
