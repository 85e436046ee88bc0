#include "render/pipeline/pipeline_plan.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "render/pipeline/pass_view.hpp"
#include "scene/format/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tintype {
namespace {

// Whether it draws objects with their own materials into the image, and asks for nothing that needs a window's values.
bool can_draw_light(const CompiledPass& compiled) {
    const UserPass& pass = compiled.pass;
    PassState state = pass.state;
    state.cull = std::nullopt;
    state.polygon_offset = {0, 0};
    if (state.depth == DepthState()) state.depth = std::nullopt;
    return !compiled.program && compiled.layout.colors.size() == 1 && !pass.viewport && state.is_default() &&
           pass.clear.colors.empty();
}

// Whether it asks for nothing but all objects, as the scene's camera sees them.
bool only_draws_objects(const UserPass& pass) {
    const PassClear& clear = pass.clear;
    return !pass.objects && pass.repeat == 1 && pass.depth.name.empty() && !pass.has_camera() &&
           pass.state.is_default() && CompiledPass::clears(pass, clear.clears_color) &&
           CompiledPass::clears(pass, clear.clears_depth) && clear.depth == 1 && clear.buffers.empty();
}

}  // namespace

PipelinePlan::PipelinePlan(Pipeline passes, const ShaderResources& resources, glm::ivec2 image_size,
                           const std::string& effect)
    : pipeline(std::move(passes)), size(image_size) {
    compile(resources, effect);
    DeclaredKeys keys;
    for (const CompiledPass& step : steps) {
        // A pass that never runs still counts for coverage, and its watches must be found.
        if (resources.state.inspector != nullptr && step.program) step.program->probed();
        step.offer_keys(keys, resources);
    }
    keys.check();
    check_targets_are_written();
    if (effect.empty()) end_with_built_in_frame(resources);
    history = find_history(steps);
    if (is_drawn_by_passes() &&
        (std::max(size.x, size.y) > limits::texture_side || std::int64_t{size.x} * size.y > limits::drawn_pixels))
        resources.scene.location.fail("passes cannot draw in tiles, so their image cannot be this large",
                                      "see docs/limits.md");
    check_runs(resources.scene, resources.scene.frame_at(resources.scene.time));
}

// A shader that is valid for both APIs follows the others of its pipeline.
void PipelinePlan::compile(const ShaderResources& resources, const std::string& effect) {
    for (const bool prefers_vulkan : {false, true}) {
        steps.clear();
        std::set<bool> apis;
        for (const UserPass& pass : pipeline.passes)
            if (const auto& program =
                    steps.emplace_back(pass, pipeline, resources, size, prefers_vulkan, effect).program)
                apis.insert(program->is_vulkan());
        if (apis.size() < 2) return;
    }
}

void PipelinePlan::end_with_built_in_frame(const ShaderResources& resources) {
    static const UserPass draw_objects = [] {
        UserPass pass;
        pass.name = RunningPass().name;
        pass.draws = DrawKind::objects;
        return pass;
    }();
    if (std::ranges::none_of(steps, [](const CompiledPass& step) { return step.layout.draws_image(); }))
        steps.emplace_back(draw_objects, pipeline, resources, size, false, "");
    plan_image(resources.scene);
}

void PipelinePlan::plan_image(const Scene& scene) {
    std::vector<CompiledPass*> drawing;
    for (CompiledPass& step : steps)
        if (step.layout.draws_image()) drawing.push_back(&step);
    CompiledPass& first = *drawing.front();
    // The sky goes behind all the light at once, so that must be seen by one camera.
    for (CompiledPass* step : drawing) {
        if (!can_draw_light(*step) || !first.uses_materials() ||
            (step != &first && (first.pass.has_camera() || step->pass.has_camera())))
            break;
        step->draws_light = true;
        last_light = step;
    }
    first.is_built_in_frame = &first == &steps.back() && first.draws_light && only_draws_objects(first.pass);
    image_color_space =
        drawing.back()->draws_light ? std::nullopt : std::optional(drawing.back()->pass.inputs.color_space);
    const auto covers = [](const CompiledPass* step) { return step->covers_screen(step->pass); };
    covers_background = !reads("@render") && std::ranges::any_of(drawing, covers);
    if (scene.ground && (first.pass.has_camera() || first.pass.viewport))
        first.pass.location().fail("the ground cannot go with a camera or viewport of this pass's own");
}

void PipelinePlan::check_targets_are_written() const {
    Diagnostics errors;
    for (const auto& [name, target] : pipeline.targets) {
        const auto writes = [reference = '@' + name](const CompiledPass& compiled) {
            return compiled.access.writes.contains(reference);
        };
        if (std::ranges::none_of(steps, writes) && !name.starts_with("compute:"))
            errors.push_back(target.location.error("nothing writes the target " + in_quotes(name),
                                                   R"(name it in a pass's "outputs", "depth" or "images")"));
    }
    throw_if_any(std::move(errors));
}

bool PipelinePlan::reads(const std::string& name) const {
    return std::ranges::any_of(steps, [&](const CompiledPass& step) { return step.access.inputs.contains(name); });
}

void PipelinePlan::check_runs(const Scene& scene, int last_frame) const {
    double runs = 0;
    for (std::size_t i = 0; i < steps.size() && !steps[i].is_built_in_frame; ++i)
        runs += double(steps[i].runs_in_a_frame()) * (history.in_later_frames[i] ? last_frame + 1.0 : 1);
    const bool has_too_many_frames = history.has_feedback() && last_frame > limits::simulated_frames;
    if (!has_too_many_frames && runs <= limits::pass_runs) return;
    Diagnostic error = scene.location.error(
        has_too_many_frames ? fmt::format("the shaders would be stepped through more frames than the limit of {}",
                                          limits::simulated_frames)
                            : fmt::format("the passes would run more times than the limit of {}", limits::pass_runs),
        R"(passes that read an earlier frame run once for each frame from 0; lower "time", "fps" or "repeat")");
    error.pointer = history.has_feedback() && last_frame > 0 ? "/time" : "/passes";
    throw bad_input(std::move(error));
}

SceneSnapshot PipelinePlan::shown_part(SceneSnapshot snapshot) const {
    std::set<const Object*> objects;
    std::set<std::string> wanted;
    for (const CompiledPass& compiled : std::views::reverse(steps)) {
        const UserPass& pass = compiled.pass;
        const auto is_wanted = [&](const std::string& name) { return wanted.contains(name); };
        if (!compiled.layout.draws_image() && std::ranges::none_of(compiled.access.writes, is_wanted)) continue;
        wanted.insert(compiled.access.reads.begin(), compiled.access.reads.end());
        if (compiled.access.inputs.contains("@render"))
            for (const MeshInstance& instance : snapshot.instances) objects.insert(instance.object);
        if (pass.draws != DrawKind::objects) continue;
        if (!pass.has_camera() && !pass.viewport && !compiled.layout.draws_a_cube())
            for (const MeshInstance* instance : drawn_instances(pass, snapshot)) objects.insert(instance->object);
        else if (compiled.layout.draws_image())
            return {.scene = snapshot.scene};
    }
    std::erase_if(snapshot.instances, [&](const MeshInstance& one) { return !objects.contains(one.object); });
    return snapshot;
}

}  // namespace tintype
