#pragma once

#include "base/inputs.hpp"
#include "world/model/model.hpp"

namespace tintype {

// Binary or ASCII. The facets' normals are often zero or stale, so they are skipped, and the mesh is drawn flat.
Model import_stl(const FileData& file, bool splits_parts);

}  // namespace tintype
