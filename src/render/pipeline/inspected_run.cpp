#include "render/pipeline/inspected_run.hpp"

#include "render/pipeline/pipeline_resources.hpp"

#include <algorithm>

namespace tintype {
namespace {

// A compute pass is taken to draw the first image that it writes.
PassLayout inspected_layout(const CompiledPass& compiled, const PipelineState& state) {
    const auto image = std::ranges::find_if(compiled.images, &CompiledPass::Image::is_written);
    if (!compiled.pass.is_compute() || image == compiled.images.end()) return compiled.layout;
    const ImageBinding& binding = image->binding;
    PassLayout layout{.colors = {binding.target.reference()},
                      .spec = texture_spec(find_target(state.pipeline, binding.target), state.host.image_size),
                      .levels = {binding.level.value_or(0)}};
    if (layout.spec.layers > 1) layout.layers = {binding.layer};
    return layout;
}

}  // namespace

InspectedRun::InspectedRun(Inspector* inspector, const PipelineState& state, const CompiledPass& compiled,
                           const UserPass& settings, Part part)
    : inspector_(inspector) {
    if (inspector == nullptr) return;
    outer_ = inspector->pass;
    const PassLayout layout = inspected_layout(compiled, state);
    if (compiled.pass.is_compute()) part = {part.repeat, layout.levels[0], layout.layers[0].value_or(0)};
    const UserTarget* target = first_target(layout, state.pipeline);
    const int faces = layout.draws_a_cube() ? 6 : 1, first_slice = layout.layers[0].value_or(0);
    RunningPass& running = inspector->pass;
    running = {.name = state.host.label_of(compiled.pass),
               // A pass that runs once has no later frame in which to be seen.
               .earlier_frame = compiled.pass.once ? std::nullopt : state.earlier_frame,
               .runs_once = compiled.pass.once,
               .feeds_later_shaders = outer_.feeds_later_shaders || !layout.draws_image() ||
                                      &compiled.pass != &state.pipeline.passes.back(),
               .repeat = compiled.pass.repeat > 1 ? std::optional(part.repeat) : std::nullopt,
               .part = {part.slice % faces, part.slice / faces, part.level},
               .first_part = {first_slice % faces, first_slice / faces, layout.levels[0]},
               .part_counts = {faces, std::max(layout.spec.size_at(part.level).z / faces, 1), layout.spec.levels},
               .is_layered = !layout.layers[0],
               .has_own_texels = target != nullptr && target->size && !settings.viewport &&
                                 (target->size != state.host.image_size || part.level > 0 || faces > 1),
               .is_stored_upside_down = layout.draws_a_cube() || (target != nullptr && target->is_top_down)};
    if (const auto& box = settings.viewport; box && target != nullptr && target->size) {
        const bool is_top_down = running.is_stored_upside_down || compiled.is_top_down();
        running.picture =
            Rect{box->x, is_top_down ? box->y : layout.spec.size_at(part.level).y - box->y - box->w, box->z, box->w};
    }
}

InspectedRun::~InspectedRun() {
    if (inspector_ != nullptr) inspector_->pass = std::move(outer_);
}

void InspectedRun::end() const {
    if (inspector_ != nullptr) inspector_->end_run();
}

}  // namespace tintype
