#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// glTF 2.0, as JSON or GLB. Every read from a buffer is bounds-checked first.
Model import_gltf(const FileData& file, ModelFiles& files);

}  // namespace tintype
