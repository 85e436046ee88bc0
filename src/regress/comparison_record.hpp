#pragma once

#include "base/json.hpp"
#include "compare/compare.hpp"

namespace tintype {

// For --json and results.json.
Json comparison_record(const Comparison& comparison);

// From a name such as "cube.depth.exr".
Content content_of_file(const Path& path);

}  // namespace tintype
