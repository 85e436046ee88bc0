#pragma once

#include "world/import/model_files.hpp"
#include "world/model.hpp"

namespace tintype {

// One mesh for each material and kind of primitive. A file of vertices alone is a point cloud.
Model import_obj(const FileData& file, ModelFiles& files);

}  // namespace tintype
