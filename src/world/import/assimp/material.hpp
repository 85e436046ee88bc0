#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

struct aiMaterial;
struct aiScene;

namespace tintype {

// Null for the material that assimp makes up where the file has none.
MaterialPtr read_assimp_material(const aiScene& scene, const aiMaterial& material, const FileData& file,
                                 ModelFiles& files);

}  // namespace tintype
