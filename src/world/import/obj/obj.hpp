#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// One mesh for each material and kind of primitive. A file of vertices alone is a point cloud.
Model import_obj(const FileData& file, ModelFiles& files);

}  // namespace tintype
