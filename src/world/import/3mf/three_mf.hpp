#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

namespace tintype {

// 3MF's core, the colours and textures of its materials extension, and the several parts of its production extension.
Model import_3mf(const FileData& file);

}  // namespace tintype
