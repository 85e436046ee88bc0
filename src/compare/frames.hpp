#pragma once

#include "compare/layers.hpp"

namespace tintype::comparing {

// Compares the frames, pages or surfaces of two files up to the first that fails, with a few of them in memory at a
// time. The result has one layer, without a name.
FileComparison compare_frames(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
                              DrawDifference draw);

}  // namespace tintype::comparing
