#pragma once

#include "render/pipeline/pipeline_state.hpp"

// A pass that draws objects with their own materials.
namespace tintype {

// Each run of built-in materials is drawn as a frame, which is then composited into the first output. A glsl material
// draws straight into the target, unless the pass draws light.
void draw_materials(PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
                    const gl::Target& target, int repeat);

// Throws the errors that draw_materials() would throw, and draws nothing.
void check_materials(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame);

}  // namespace tintype
