#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// Collada and 3DS.
Model import_with_assimp(const FileData& file, ModelFiles& files);

}  // namespace tintype
