#pragma once

#include "compare/layers.hpp"

#include <functional>

namespace tintype {

// The smallest tolerance of two digits at which a comparison that has failed would pass, if there is any. The strict
// rule is left out, since a tolerance lifts it. For files with other frames or layers, `compare_at` compares them anew.
std::optional<double> passing_tolerance(const FileComparison& failure,
                                        const std::function<FileComparison(double)>& compare_at);

}  // namespace tintype
