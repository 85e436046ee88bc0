#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// A mesh, lines, or with neither a point cloud.
Model import_ply(const FileData& file, ModelFiles& files);

}  // namespace tintype
