#pragma once

#include "batch/outputs/depfile.hpp"
#include "batch/outputs/output_targets.hpp"
#include "batch/run/runner.hpp"

namespace tintype {

struct RenderOptions {
    std::string output{};
    Path depfile{};
    BuildTool depfile_reader = BuildTool::any;
    Path dump{};  // The folder for all targets and buffers.
    Path sheet{};
    bool resume = false;
    bool watch = false;
};

Status run_render(BatchOptions batch, const RenderOptions& options);

}  // namespace tintype
