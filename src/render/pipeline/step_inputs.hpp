#pragma once

#include "render/pipeline/pipeline_state.hpp"

// What a plan's steps would be fed, and what follows from that. Nothing here draws. The targets must have been reset,
// and each function throws bad input for an input that cannot be fed.
namespace tintype {

// Throws the errors that running the users' passes would throw.
void check_passes(const PipelineState& state, const PipelineFrame& frame);

// A hash of all that the frames before the last depend on, besides the scene's own text and files.
std::string history_key(const PipelineState& state, const PipelineFrame& first_frame);

// From two samples of one frame.
Variation find_variation(const PipelineState& state, const PipelineFrame& one, const PipelineFrame& other);

}  // namespace tintype
