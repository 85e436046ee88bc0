#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

namespace tintype {

// Geomview's Object File Format, as text in three dimensions. A file without faces is a point cloud.
Model import_off(const FileData& file);

}  // namespace tintype
