#pragma once

#include "world/import/gltf_file.hpp"
#include "world/model.hpp"

namespace tintype {

Skin read_gltf_skin(GltfFile& file, const JsonView& entry);
Clip read_gltf_clip(GltfFile& file, const JsonView& entry);

}  // namespace tintype
