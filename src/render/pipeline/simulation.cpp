#include "render/pipeline/simulation.hpp"

#include "base/vectors.hpp"
#include "render/pipeline/pipeline_resources.hpp"
#include "render/pipeline/step_inputs.hpp"

#include <algorithm>

namespace tintype {
namespace {

void run_earlier_frames(PipelineState& state, const PipelineFrame& last, const Timeline& timeline, const RunStep& run) {
    const PipelinePlan& plan = state.plan;
    const History& history = plan.history;
    const Scene& scene = *last.snapshot->scene;
    const auto frame_at = [&](int number, const std::vector<bool>& is_due) {
        PipelineFrame frame{.snapshot = last.snapshot,
                            .camera = last.camera,
                            .time = number / scene.fps,
                            .aim = last.aim,
                            .last = &last,
                            .effect_view = last.effect_view};
        bool sees_scene = false;
        for (std::size_t i = 0; i < is_due.size(); ++i) sees_scene |= is_due[i] && !plan.steps[i].pass.is_frozen;
        if (sees_scene) timeline.move_scene(frame);
        return frame;
    };
    // Coverage may skip only the frames that it has seen itself, and replaced values must reach no other rendering.
    const Inspector* inspector = state.shaders().inspector;
    const bool may_skip = inspector == nullptr || !inspector->needs_every_frame();
    const char* kind = inspector == nullptr                                                       ? ""
                       : inspector->plan.mode == glsl::ProbeMode::coverage                        ? "covered"
                       : inspector->plan.mode == glsl::ProbeMode::replace_non_finite && !may_skip ? "replaced"
                                                                                                  : "inspected";
    const PipelineFrame first = frame_at(0, history.in_first_frame);
    const std::string key = timeline.key + history_key(state, first) + kind;
    const int end = history.has_feedback() ? last.number() : 1;
    const int kept = history.has_feedback() ? std::min(scene.frame_at(timeline.earliest_time), end) - 1 : 0;

    int number = 0;
    CheckpointCache& checkpoints = state.resources.checkpoints;
    if (const Checkpoint* checkpoint = checkpoints.find(key);
        checkpoint != nullptr && checkpoint->frame < end && may_skip) {
        if (state.shaders().observer != nullptr) run_frame(state, first, history.in_first_frame, run);
        copy_resources(plan.pipeline, checkpoint->outputs, state.outputs);
        number = checkpoint->frame + 1;
    }
    for (; number < end; ++number) {
        const std::vector<bool>& is_due = number == 0 ? history.in_first_frame : history.in_later_frames;
        run_frame(state, number == 0 ? first : frame_at(number, is_due), is_due, run);
        if (number != kept) continue;
        Checkpoint checkpoint{number};
        copy_resources(plan.pipeline, state.outputs, checkpoint.outputs);
        checkpoints.insert(key, std::move(checkpoint), std::size_t(plan.pipeline.bytes(plan.size)));
    }
}

}  // namespace

void run_through_frames(PipelineState& state, const PipelineFrame& last, const Timeline& timeline, const RunStep& run) {
    state.plan.check_runs(*last.snapshot->scene, last.number());
    state.reset();
    if (last.number() > 0 && state.plan.history.has_first_frame()) run_earlier_frames(state, last, timeline, run);
    const auto is_due = [&](const CompiledPass& step) { return last.number() == 0 || !step.pass.once; };
    run_frame(state, last, vector_of(state.plan.steps, is_due), run);
}

void run_frame(PipelineState& state, const PipelineFrame& frame, const std::vector<bool>& is_due, const RunStep& run) {
    state.start_frame();
    for (std::size_t i = 0; const CompiledPass& step : state.plan.steps)
        if (is_due[i++] && !step.is_built_in_frame) run(step, frame);
    state.gpu().check_loops();
}

}  // namespace tintype
