#pragma once

#include "batch/run/runner.hpp"

namespace tintype {

struct BakeOptions {
    Path folder = "baked";
    std::optional<int> resolution{};
    std::optional<int> samples{};
};

// Writes NAME.json, the scene with lightmaps in place of its lights, and the lightmaps in the folder NAME.
Status run_bake(const BatchOptions& batch, const BakeOptions& options);

}  // namespace tintype
