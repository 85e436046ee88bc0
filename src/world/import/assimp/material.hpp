#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

struct aiMaterial;
struct aiScene;

namespace tintype {

// Returns null for the default material that assimp creates when the file has none.
MaterialPtr read_assimp_material(const aiScene& scene, const aiMaterial& material, const FileData& file,
                                 ModelFiles& files);

}  // namespace tintype
