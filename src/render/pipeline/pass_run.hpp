#pragma once

#include "render/pipeline/pipeline_state.hpp"

namespace tintype {

// Runs a pass with all its repeats, levels and faces, and shows the result to the job's observer.
void run_pass(PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame);

}  // namespace tintype
