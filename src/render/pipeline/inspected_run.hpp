#pragma once

#include "render/pipeline/pipeline_state.hpp"

namespace tintype {

// Tells the job's inspector, if it has one, which pass is running, for as long as it exists.
class InspectedRun {
public:
    struct Part {
        int repeat;
        int level;
        int slice;
    };

    InspectedRun(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame, Part part);
    InspectedRun(const PipelineState& state, const PipelineFrame& frame);  // The built-in frame, for a pass to read.
    InspectedRun(const InspectedRun&) = delete;
    InspectedRun& operator=(const InspectedRun&) = delete;
    ~InspectedRun();

    void end() const;

private:
    Inspector* inspector_;
    RunningPass outer_;
};

// Tells the job's observer, if it has one, what a pass has left behind.
void show_to_observer(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame);

}  // namespace tintype
