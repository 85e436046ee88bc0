#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// FBX 7, binary or ASCII. Its animation curves are kept as they are, and evaluated for each pose.
Model import_fbx(const FileData& file, ModelFiles& files);

}  // namespace tintype
