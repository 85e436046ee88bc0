#pragma once

#include "base/inputs.hpp"

struct aiScene;

namespace tintype {

// Without any of assimp's post-processing, whose steps abort on damaged meshes. Indices are not checked yet.
std::shared_ptr<const aiScene> parse_with_assimp(const FileData& original);

}  // namespace tintype
