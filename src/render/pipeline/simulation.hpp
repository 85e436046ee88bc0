#pragma once

#include "render/pipeline/pipeline_state.hpp"

namespace tintype {

using RunStep = std::function<void(const CompiledPass& step, const PipelineFrame& frame)>;

// The frames that lead up to an image.
struct Timeline {
    std::string key;       // Timelines with one key differ only in their time, and in what their steps are fed.
    double earliest_time;  // No later run of this job goes back before it.
    // Moves a frame's scene and camera to its time. An effect's stay as they are.
    std::function<void(PipelineFrame&)> move_scene = [](PipelineFrame&) {};
};

// Takes the targets and buffers from their first contents through the frame of `last`, by calling `run` for each of the
// users' passes that is due. It goes on from a checkpoint if there is one, and leaves one.
void run_through_frames(PipelineState& state, const PipelineFrame& last, const Timeline& timeline, const RunStep& run);

// Calls `run` for those of the users' passes that `is_due` marks.
void run_frame(PipelineState& state, const PipelineFrame& frame, const std::vector<bool>& is_due, const RunStep& run);

}  // namespace tintype
