#pragma once

#include "world/import/gltf/pointer_animation.hpp"

namespace tintype {

Skin read_gltf_skin(GltfFile& file, const JsonView& entry);
AnimationClip read_gltf_clip(GltfFile& file, const JsonView& entry,
                             const std::shared_ptr<const PointerTargets>& targets, Diagnostics& warnings);

}  // namespace tintype
