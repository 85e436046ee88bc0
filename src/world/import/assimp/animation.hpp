#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

struct aiAnimation;

namespace tintype {

// assimp's bones and channels know their nodes by name.
struct NamedNodes {
    std::map<std::string, std::size_t> nodes;
    std::multimap<std::string, std::size_t> morphed;  // The model's nodes that hold a named node's morphing meshes.
};

Clip read_assimp_clip(const aiAnimation& animation, const NamedNodes& names, const Model& model, const FileData& file);

}  // namespace tintype
