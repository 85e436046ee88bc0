#include "render/pipeline/pipeline_runner.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "render/debug/pass_observer.hpp"
#include "render/pipeline/pass_view.hpp"
#include "render/pipeline/pipeline_resources.hpp"
#include "scene/format/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tintype {

PipelineRunner::PipelineRunner(Pipeline pipeline, PipelineHost& host, CheckpointCache& checkpoints,
                               std::string sequence_key)
    : pipeline_(std::move(pipeline)), host_(host), checkpoints_(checkpoints),
      sequence_key_(std::move(sequence_key)), state_{host, pipeline_, host.resources.outputs} {
    compile();
    // A pass that never runs still counts for coverage, and its watches must be found.
    for (const CompiledPass& compiled : passes_)
        if (host.resources.state.inspector != nullptr && compiled.program) compiled.program->probed();
    DeclaredKeys keys;
    for (const CompiledPass& compiled : passes_) compiled.offer_keys(keys, host.resources);
    keys.check();
    check_targets_are_written();
    history_ = find_history(passes_);
    const glm::ivec2 size = host.image_size;
    if (draws_image() &&
        (std::max(size.x, size.y) > limits::texture_side || std::int64_t{size.x} * size.y > limits::drawn_pixels))
        throw bad_input(host.resources.scene.location.error(
            "passes cannot draw in tiles, so their image cannot be this large", "see docs/limits.md"));
}

// A shader that is valid for both APIs follows the others of its pipeline.
void PipelineRunner::compile() {
    for (const bool prefers_vulkan : {false, true}) {
        passes_.clear();
        for (const UserPass& pass : pipeline_.passes)
            passes_.emplace_back(pass, pipeline_, host_.resources, host_.image_size, prefers_vulkan,
                                 host_.effect_view() != nullptr);
        const auto is_of = [](bool vulkan) {
            return [vulkan](const CompiledPass& compiled) {
                return compiled.program && compiled.program->is_vulkan() == vulkan;
            };
        };
        if (std::ranges::none_of(passes_, is_of(true)) || std::ranges::none_of(passes_, is_of(false))) return;
    }
}

void PipelineRunner::check_targets_are_written() const {
    Diagnostics errors;
    for (const auto& [name, target] : pipeline_.targets) {
        const auto writes = [reference = '@' + name](const CompiledPass& compiled) {
            return compiled.access.writes.contains(reference);
        };
        if (std::ranges::none_of(passes_, writes) && !name.starts_with("compute:"))
            errors.push_back(target.location.error("nothing writes the target " + in_quotes(name),
                                                   R"(name it in a pass's "outputs", "depth" or "images")"));
    }
    throw_if_any(std::move(errors));
}

bool PipelineRunner::draws_image() const {
    return std::ranges::any_of(passes_, [](const CompiledPass& compiled) { return compiled.layout.draws_image(); });
}

void PipelineRunner::check_steps(int last_frame) const {
    double runs = 0;
    for (std::size_t i = 0; i < passes_.size(); ++i)
        runs += double(passes_[i].runs_in_a_frame()) * (history_.in_later_frames[i] ? last_frame + 1.0 : 1);
    const bool has_too_many_frames = history_.has_feedback() && last_frame > limits::simulated_frames;
    if (!has_too_many_frames && runs <= limits::pass_runs) return;
    Diagnostic error = host_.resources.scene.location.error(
        has_too_many_frames ? fmt::format("the shaders would be stepped through more frames than the limit of {}",
                                          limits::simulated_frames)
                            : fmt::format("the passes would run more times than the limit of {}", limits::pass_runs),
        R"(passes that read an earlier frame run once for each frame from 0; lower "time", "fps" or "repeat")");
    error.pointer = history_.has_feedback() && last_frame > 0 ? "/time" : "/passes";
    throw bad_input(std::move(error));
}

PipelineResult PipelineRunner::run(const PipelineFrame& last, double earliest_time) {
    const Scene& scene = *last.snapshot->scene;
    const int last_frame = scene.frame_at(last.time);
    check_steps(last_frame);
    state_.outputs = host_.resources.outputs;
    allocate(pipeline_, host_.image_size, host_.resources.files, state_.outputs);
    if (host_.resources.gpu.device().is_dry_run) {
        rehearse(last, {});
        return run_last_frame(last, true);
    }
    if (last_frame > 0 && history_.has_first_frame())
        run_earlier_frames(last, last_frame, std::min(scene.frame_at(earliest_time), last_frame) - 1);
    return run_last_frame(last, last_frame == 0);
}

PipelineResult PipelineRunner::run_again(const PipelineFrame& last, double earliest_time) {
    return history_.has_feedback() ? run(last, earliest_time) : run_last_frame(last, false);
}

// The rehearsal also finds mistakes before a long simulation does.
std::string PipelineRunner::rehearse(const PipelineFrame& last, const std::vector<bool>& recorded) {
    std::string kept, ignored;
    run_frame(0, last, false, [&](std::size_t i) {
        state_.rehearsal = i < recorded.size() && recorded[i] ? &kept : &ignored;
        return true;
    });
    state_.rehearsal = nullptr;
    return kept;
}

void PipelineRunner::run_earlier_frames(const PipelineFrame& last, int last_frame, int kept_frame) {
    // Coverage may skip only the frames that it has seen itself, and replaced values must reach no other rendering.
    const Inspector* inspector = host_.resources.state.inspector;
    const bool may_skip = inspector == nullptr || !inspector->needs_every_frame();
    const char* kind = inspector == nullptr                                                       ? ""
                       : inspector->plan.mode == glsl::ProbeMode::coverage                        ? "covered"
                       : inspector->plan.mode == glsl::ProbeMode::replace_non_finite && !may_skip ? "replaced"
                                                                                                  : "inspected";
    const std::string key = content_hash(sequence_key_ + rehearse(last, history_.in_first_frame) + kind);
    if (!history_.has_feedback()) std::tie(last_frame, kept_frame) = std::pair(1, 0);
    int frame = 0;
    if (const Checkpoint* checkpoint = checkpoints_.find(key);
        checkpoint != nullptr && checkpoint->frame < last_frame && may_skip) {
        if (host_.resources.state.observer != nullptr)
            run_frame(0, last, false, [&](std::size_t i) { return history_.in_first_frame[i]; });
        copy_resources(pipeline_, checkpoint->outputs, state_.outputs);
        frame = checkpoint->frame + 1;
    }
    for (; frame < last_frame; ++frame) {
        const std::vector<bool>& runs = frame == 0 ? history_.in_first_frame : history_.in_later_frames;
        run_frame(frame, last, false, [&](std::size_t i) { return runs[i]; });
        if (frame != kept_frame) continue;
        Checkpoint checkpoint{frame};
        copy_resources(pipeline_, state_.outputs, checkpoint.outputs);
        checkpoints_.insert(key, std::move(checkpoint), std::size_t(pipeline_.bytes(host_.image_size)));
    }
}

void PipelineRunner::run_frame(int number, const PipelineFrame& last, bool is_last,
                               const std::function<bool(std::size_t)>& is_run) {
    state_.earlier_frame = is_last ? std::nullopt : std::optional(number);
    state_.host_images.clear();
    state_.has_image = false;
    for (const char* name : {image_target, image_depth_target}) state_.outputs.textures.erase(name);

    const double frame_time = number / last.snapshot->scene->fps;
    const PipelineFrame frozen{last.snapshot, last.camera, frame_time};
    std::optional<PipelineFrame> own;  // Building an earlier scene takes time, so it waits until a pass needs it.
    for (std::size_t i = 0; i < passes_.size(); ++i) {
        if (!is_run(i)) continue;
        const CompiledPass& compiled = passes_[i];
        if (!own && !compiled.pass.is_frozen) own = is_last ? last : host_.frame_at(frame_time, last);
        const PipelineFrame& frame = compiled.pass.is_frozen ? frozen : *own;
        // The scene's own passes come last in the pipeline, and may be animated.
        const std::vector<UserPass>& animated = frame.snapshot->scene->pipeline.passes;
        const bool is_scenes = !compiled.pass.is_frozen && host_.effect_view() == nullptr;
        run_pass(state_, compiled, is_scenes ? animated.at(i + animated.size() - passes_.size()) : compiled.pass,
                 frame);
        if (state_.rehearsal == nullptr && (is_last || number == 0)) show_to_observer(compiled, !is_last);
    }
    host_.resources.gpu.check_loops();
}

void PipelineRunner::show_to_observer(const CompiledPass& compiled, bool is_start) const {
    PassObserver* observer = host_.resources.state.observer;
    if (observer == nullptr) return;
    const PassLayout& layout = compiled.layout;
    PassResult result{host_.label_of(compiled.pass),
                      compiled.pass.location().pointer,
                      is_start,
                      compiled.pass.once,
                      state_.outputs,
                      {},
                      {},
                      compiled.access.reads};
    for (const std::string& name : compiled.access.writes) {
        std::set<int>& levels = result.written[name] = {0};
        if (name == layout.depth || std::ranges::count(layout.colors, name) > 0)
            for (const int level : layout.levels)
                if (level < state_.outputs.textures.at(name).spec().levels) levels.insert(level);
    }
    for (const CompiledPass::Image& image : compiled.images)
        if (image.is_written) result.written[image.binding.target.reference()].insert(image.binding.level.value_or(0));
    if (layout.draws_image()) result.written[image_target] = {0};
    // The clip planes follow the whole scene, so the image's depth counts only for a pass that makes nothing else.
    if (layout.depth == image_depth_target && state_.outputs.textures.contains(image_depth_target)) {
        if (compiled.reads_depth()) result.read.insert(image_depth_target);
        if (!layout.draws_image() || !glm::any(compiled.pass.state.color_mask))
            result.written[image_depth_target] = {0};
    }
    for (const ResourceName& buffer : compiled.pass.clear.buffers) result.replaced.insert(buffer.reference());
    // An effect's image does not count, because later effects can still read the pictures before it.
    for (const std::string& name : layout.colors)
        if (!name.empty() && compiled.replaces_all_slices(compiled.pass) &&
            (name == image_target ? host_.effect_view() == nullptr
                                  : state_.outputs.textures.at(name).spec().levels == 1))
            result.replaced.insert(name);
    if (compiled.program && glsl::depends_on_order(compiled.program->interface()->text()))
        result.unordered = compiled.access.stores;
    observer->after_pass(result);
}

std::set<const Object*> PipelineRunner::shown_objects(const SceneSnapshot& snapshot) const {
    std::set<const Object*> objects;
    std::set<std::string> wanted;
    for (const CompiledPass& compiled : std::views::reverse(passes_)) {
        const UserPass& pass = compiled.pass;
        const auto is_wanted = [&](const std::string& name) { return wanted.contains(name); };
        if (!compiled.layout.draws_image() && std::ranges::none_of(compiled.access.writes, is_wanted)) continue;
        wanted.insert(compiled.access.reads.begin(), compiled.access.reads.end());
        if (compiled.access.inputs.contains("@render"))
            for (const MeshInstance& instance : snapshot.instances) objects.insert(instance.object);
        if (pass.draws != DrawKind::objects) continue;
        if (!pass.camera && pass.camera_light.name.empty() && !pass.viewport && !compiled.layout.draws_a_cube())
            for (const MeshInstance* instance : drawn_instances(pass, snapshot)) objects.insert(instance->object);
        else if (compiled.layout.draws_image())
            return {};
    }
    return objects;
}

PipelineResult PipelineRunner::run_last_frame(const PipelineFrame& last, bool with_once) {
    run_frame(last.snapshot->scene->frame_at(last.time), last, true,
              [&](std::size_t i) { return with_once || !passes_[i].pass.once; });
    PipelineResult result{state_.outputs, {}, state_.image_color_space};
    if (state_.has_image) result.image = state_.outputs.textures.at(image_target);
    for (const char* name : {image_target, image_depth_target}) result.outputs.textures.erase(name);
    return result;
}

}  // namespace tintype
