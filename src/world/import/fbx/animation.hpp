#pragma once

#include "world/import/fbx/rig.hpp"

namespace tintype::fbx {

// Where each node and each blend channel is in the rig.
using RigIndices = std::unordered_map<const Object*, std::size_t>;

// One clip for each animation stack that moves anything. Its time 0 is the start of the stack's time span.
std::vector<AnimationClip> read_clips(const Document& document, const Objects& objects,
                                      const std::shared_ptr<const Rig>& rig, const RigIndices& indices);

}  // namespace tintype::fbx
