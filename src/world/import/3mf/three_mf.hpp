#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

namespace tintype {

// Supports the 3MF core specification, the colours and textures of the materials extension, the multi-file models of
// the production extension, and the volumes and filaments of slicers.
Model import_3mf(const FileData& file, bool splits_parts);

}  // namespace tintype
