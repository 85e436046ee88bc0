#pragma once

#include "base/inputs.hpp"

namespace tintype {

// Rewrites what assimp cannot read: spaces before a number, UTF-16, and polygons with holes. Unlike assimp, it tells
// where the XML is damaged.
FileData normalize_collada(const FileData& file);

}  // namespace tintype
