#include "render/pipeline/inspected_run.hpp"

#include "render/debug/pass_observer.hpp"
#include "render/pipeline/pipeline_resources.hpp"

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

// A compute pass is taken to draw the first image that it writes.
PassLayout inspected_layout(const CompiledPass& compiled, const PipelineState& state) {
    const auto image = std::ranges::find_if(compiled.images, &CompiledPass::Image::is_written);
    if (!compiled.pass.is_compute() || image == compiled.images.end()) return compiled.layout;
    const ImageBinding& binding = image->binding;
    PassLayout layout{.colors = {binding.target.reference()},
                      .spec = texture_spec(find_target(state.plan.pipeline, binding.target), state.plan.size),
                      .levels = {binding.level.value_or(0)}};
    if (layout.spec.layers > 1) layout.layers = {binding.layer};
    return layout;
}

}  // namespace

InspectedRun::InspectedRun(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
                           Part part)
    : inspector_(state.shaders().inspector) {
    if (inspector_ == nullptr) return;
    outer_ = inspector_->pass;
    const UserPass& settings = compiled.settings_in(*frame.snapshot->scene);
    const PassLayout layout = inspected_layout(compiled, state);
    if (compiled.pass.is_compute()) part = {part.repeat, layout.levels[0], layout.layers[0].value_or(0)};
    const UserTarget* target = first_target(layout, state.plan.pipeline);
    const int faces = layout.draws_a_cube() ? 6 : 1, first_slice = layout.layers[0].value_or(0);
    RunningPass& running = inspector_->pass;
    running = {.name = compiled.label,
               // A pass that runs once has no later frame in which to be seen.
               .earlier_frame = compiled.pass.once ? std::nullopt : frame.earlier_number(),
               .runs_once = compiled.pass.once,
               .feeds_later_shaders =
                   outer_.feeds_later_shaders || !layout.draws_image() || &compiled != &state.plan.steps.back(),
               .repeat = compiled.pass.repeat > 1 ? std::optional(part.repeat) : std::nullopt,
               .part = {part.slice % faces, part.slice / faces, part.level},
               .first_part = {first_slice % faces, first_slice / faces, layout.levels[0]},
               .part_counts = {faces, std::max(layout.spec.size_at(part.level).z / faces, 1), layout.spec.levels},
               .is_layered = !layout.layers[0],
               .has_own_texels = target != nullptr && target->size && !settings.viewport &&
                                 (target->size != state.plan.size || part.level > 0 || faces > 1),
               .is_stored_upside_down = layout.draws_a_cube() || (target != nullptr && target->is_top_down)};
    if (const auto& box = settings.viewport; box && target != nullptr && target->size) {
        const bool is_top_down = running.is_stored_upside_down || compiled.is_top_down();
        running.picture =
            Rect{box->x, is_top_down ? box->y : layout.spec.size_at(part.level).y - box->y - box->w, box->z, box->w};
    }
}

InspectedRun::InspectedRun(const PipelineState& state, const PipelineFrame& frame)
    : inspector_(state.shaders().inspector) {
    if (inspector_ != nullptr)
        outer_ =
            std::exchange(inspector_->pass, {.earlier_frame = frame.earlier_number(), .feeds_later_shaders = true});
}

InspectedRun::~InspectedRun() {
    if (inspector_ != nullptr) inspector_->pass = std::move(outer_);
}

void InspectedRun::end() const {
    if (inspector_ != nullptr) inspector_->end_run();
}

void show_to_observer(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    PassObserver* observer = state.shaders().observer;
    if (observer == nullptr) return;
    const PassLayout& layout = compiled.layout;
    PassResult result{compiled.label,
                      compiled.pass.location().pointer,
                      frame.last != nullptr,
                      compiled.pass.once,
                      state.outputs,
                      {},
                      {},
                      compiled.access.reads};
    for (const std::string& name : compiled.access.writes) {
        std::set<int>& levels = result.written[name] = {0};
        if (name == layout.depth || std::ranges::count(layout.colors, name) > 0)
            for (const int level : layout.levels)
                if (level < state.outputs.textures.at(name).spec().levels) levels.insert(level);
    }
    for (const CompiledPass::Image& image : compiled.images)
        if (image.is_written) result.written[image.binding.target.reference()].insert(image.binding.level.value_or(0));
    if (layout.draws_image()) result.written[image_target] = {0};
    // The clip planes follow the whole scene, so the image's depth counts only for a pass that makes nothing else.
    if (layout.depth == image_depth_target && state.outputs.textures.contains(image_depth_target)) {
        if (compiled.reads_depth()) result.read.insert(image_depth_target);
        if (!layout.draws_image() || !glm::any(compiled.pass.state.color_mask))
            result.written[image_depth_target] = {0};
    }
    for (const ResourceName& buffer : compiled.pass.clear.buffers) result.replaced.insert(buffer.reference());
    // An effect's image does not count, because later effects can still read the pictures before it.
    for (const std::string& name : layout.colors)
        if (!name.empty() && compiled.replaces_all_slices(compiled.pass) &&
            (name == image_target ? frame.effect_view == nullptr : state.outputs.textures.at(name).spec().levels == 1))
            result.replaced.insert(name);
    if (compiled.program && glsl::depends_on_order(compiled.program->interface()->text()))
        result.unordered = compiled.access.stores;
    observer->after_pass(result);
}

}  // namespace tintype
