#include "render/pipeline/pipeline_state.hpp"

#include "render/pipeline/pipeline_resources.hpp"

namespace tintype {

PipelineFrame PipelineFrame::seen_by(const UserPass& pass) const {
    if (!pass.is_frozen) return *this;
    const PipelineFrame& still = last != nullptr ? *last : *this;
    return {.snapshot = still.snapshot,
            .camera = still.camera,
            .time = number() / snapshot->scene->fps,
            .aim = aim,
            .last = last,
            .effect_view = effect_view};
}

void PipelineState::reset() {
    gpu().device();  // Textures are made without asking for it.
    scenes.clear();
    outputs = outside;
    allocate(plan.pipeline, plan.size, resources.files, outputs);
}

void PipelineState::start_frame() {
    for (const char* name : {image_target, image_depth_target}) outputs.textures.erase(name);
}

PassOutputs PipelineState::without_image() const {
    PassOutputs rest = outputs;
    for (const char* name : {image_target, image_depth_target}) rest.textures.erase(name);
    return rest;
}

}  // namespace tintype
