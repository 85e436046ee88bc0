#pragma once

#include "world/import/model_files.hpp"
#include "world/model.hpp"

namespace tintype {

// A mesh, lines, or with neither a point cloud.
Model import_ply(const FileData& file, ModelFiles& files);

}  // namespace tintype
