#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// Imports triangles if the file has faces, lines if it has only edges, and otherwise a point cloud.
Model import_ply(const FileData& file, ModelFiles& files);

}  // namespace tintype
