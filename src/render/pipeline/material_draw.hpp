#pragma once

#include "render/pipeline/pipeline_host.hpp"

namespace tintype {

struct MaterialDraw {
    const UserPass& pass;
    const gl::Target& target;
    const ViewSettings& view;
    gl::Depth depth;
    bool to_display;  // Colours are encoded as in the PNG. Otherwise they are linear.
    bool has_sky;
};

// Draws instances that have built-in materials as a frame of their own, and composites it into the pass's first output.
void draw_built_in_materials(PipelineHost& host, const PipelineFrame& frame, const PassOutputs& outputs,
                             const std::vector<const MeshInstance*>& instances, const MaterialDraw& draw);

// A draw with the pass's state. `program` and `target` must outlive it.
gl::Draw draw_with_state(const gl::Program& program, const gl::Target& target, const UserPass& pass,
                         const gl::Depth& depth);

}  // namespace tintype
