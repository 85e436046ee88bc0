#pragma once

#include "render/pipeline/compiled_pass.hpp"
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

    InspectedRun(Inspector* inspector, const PipelineState& state, const CompiledPass& compiled,
                 const UserPass& settings, Part part);
    InspectedRun(const InspectedRun&) = delete;
    InspectedRun& operator=(const InspectedRun&) = delete;
    ~InspectedRun();

    void end() const;

private:
    Inspector* inspector_;
    RunningPass outer_;
};

}  // namespace tintype
