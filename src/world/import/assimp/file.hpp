#pragma once

#include "base/inputs.hpp"

struct aiScene;

namespace tintype {

// Runs none of assimp's post-processing steps, which abort on damaged meshes. The caller must check the indices.
std::shared_ptr<const aiScene> parse_with_assimp(const FileData& original);

}  // namespace tintype
