#include "render/pipeline/inspected_run.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::string part_text(const CompiledPass& compiled, InspectedRun::Part part) {
    const PassLayout& layout = compiled.layout;
    const int faces = layout.draws_a_cube() ? 6 : 1;
    std::vector<std::string> words;
    if (compiled.pass.repeat > 1) words.push_back(fmt::format("repeat {}", part.repeat));
    if (layout.levels.size() > 1) words.push_back(fmt::format("level {}", part.level));
    if (layout.layers[0] && layout.spec.layers > faces) words.push_back(fmt::format("layer {}", part.slice / faces));
    if (layout.layers[0] && faces > 1)
        words.push_back(fmt::format("face {}{}", "+-"[part.slice % 2], "xyz"[part.slice % 6 / 2]));
    return join(words, ", ");
}

}  // namespace

InspectedRun::InspectedRun(Inspector* inspector, const PipelineState& state, const CompiledPass& compiled,
                           const UserPass& settings, Part part)
    : inspector_(inspector) {
    if (inspector == nullptr) return;
    outer_ = inspector->pass;
    const PassLayout& layout = compiled.layout;
    const UserTarget* target = first_target(layout, state.pipeline);
    RunningPass& running = inspector->pass;
    running = {.name = state.host.label_of(compiled.pass),
               // A pass that runs once has no later frame in which to be seen.
               .earlier_frame = compiled.pass.once ? std::nullopt : state.earlier_frame,
               .feeds_later_shaders = outer_.feeds_later_shaders || !layout.draws_image() ||
                                      &compiled.pass != &state.pipeline.passes.back(),
               .part = part_text(compiled, part),
               .has_own_texels =
                   target != nullptr && target->size && target->size != state.host.image_size && !settings.viewport,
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
