#pragma once

#include "batch/run/runner.hpp"
#include "compare/compare.hpp"

namespace tintype {

struct ModelPair {
    InputFile before;
    InputFile after;
    Path sheet{};                  // Where the picture of the changed views goes, if anywhere.
    bool draws_unchanged = false;  // Whether it is written even if no view changed.
};

// Runs in a worker. The outcome's notes list what changed, and its details are the pair's JSON record.
Outcome compare_models(const ModelPair& pair, const SceneOptions& options, const CompareOptions& rule,
                       Renderer& renderer, const Progress& progress);

}  // namespace tintype
