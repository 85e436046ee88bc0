#pragma once

#include "base/json_view.hpp"
#include "compare/layers.hpp"

namespace tintype {

// For --json and results.json.
Json comparison_record(const Comparison& comparison);
Comparison read_comparison(const JsonView& record);  // Throws bad input.

glm::ivec2 read_pixels(const JsonView& x, const JsonView& y);

// The record of the reported layer. If layers have names, also "layer", and "layers" with a record for each. If
// a file has several frames, also "frame", and "timing" if that fails.
Json comparison_record(const FileComparison& comparison);

// Infers what an image holds from a name such as "cube.depth.exr".
Content content_of_file(const Path& path);

}  // namespace tintype
