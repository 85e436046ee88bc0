#pragma once

#include "world/import/gltf/file.hpp"
#include "world/model/model.hpp"

namespace tintype {

Skin read_gltf_skin(GltfFile& file, const JsonView& entry);
AnimationClip read_gltf_clip(GltfFile& file, const JsonView& entry);

}  // namespace tintype
