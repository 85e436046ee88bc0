#pragma once

#include "render/pipeline/compiled_pass.hpp"
#include "render/pipeline/pipeline_state.hpp"

namespace tintype {

// Runs a pass with all its repeats, levels and faces. `settings` is the pass as it is in this frame.
void run_pass(PipelineState& state, const CompiledPass& compiled, const UserPass& settings, const PipelineFrame& frame);

}  // namespace tintype
