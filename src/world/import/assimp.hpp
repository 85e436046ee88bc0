#pragma once

#include "world/import/model_files.hpp"
#include "world/model.hpp"

namespace tintype {

// FBX and Collada.
Model import_with_assimp(const FileData& file, ModelFiles& files);

}  // namespace tintype
