#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

struct aiAnimation;

namespace tintype {

// Node indices by name, because assimp's bones and animation channels refer to nodes by name.
struct NamedNodes {
    std::map<std::string, std::size_t> nodes;
    std::multimap<std::string, std::size_t> morphed;  // For each name, the child nodes whose meshes have morph targets.
};

AnimationClip read_assimp_clip(const aiAnimation& animation, const NamedNodes& names, const Model& model,
                               const FileData& file);

}  // namespace tintype
