#pragma once

#include "batch/products.hpp"
#include "batch/runner.hpp"

namespace tintype {

struct RenderOptions {
    std::string output{};
    Path depfile{};
    DataKinds data{};
    bool resume = false;
    bool watch = false;
};

Status run_render(BatchOptions batch, const RenderOptions& options);

// Prints each job's scene, with all changes applied, in place of drawing it.
Status run_print_scenes(const BatchOptions& batch);

Status run_check(const BatchOptions& batch);

}  // namespace tintype
