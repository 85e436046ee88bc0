#include "render/pipeline/step_inputs.hpp"

#include "base/hash.hpp"
#include "render/pipeline/material_draw.hpp"
#include "render/pipeline/pass_calls.hpp"
#include "render/pipeline/pass_view.hpp"

#include <algorithm>

namespace tintype {
namespace {

std::string numbers_in(const gl::Bindings& bindings) {
    std::string text;
    for (const auto& [name, value] : bindings.values())
        if (const auto* numbers = std::get_if<gl::Bindings::Numbers>(&value)) text += hash_of(*numbers);
    return text;
}

// Calls `visit` with a target of the right size, and no textures, for each level and layer that the pass draws.
void for_each_slice(const PassLayout& layout, const std::function<void(const gl::Target&)>& visit) {
    for (const int level : layout.levels)
        for (const std::optional<int>& layer : layout.layers_at(level))
            visit({.layer = layer, .level = level, .size_if_empty = layout.spec.size_at(level)});
}

bool reads_fixed_function_state(const UserProgram& program) {
    return std::ranges::any_of(
        std::array{"gl_Model", "gl_Projection", "gl_NormalMatrix", "gl_Light", "ftransform"},
        [&](const char* start) { return program.interface()->text().find(start) != std::string::npos; });
}

std::string fed_to_program(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    gl::Bindings given;
    for (const CompiledPass::Image& image : compiled.images)
        given.set_value(image.uniform.name, std::vector<gl::BoundTexture>());
    const PassCalls calls(state, compiled, frame, given);
    if (compiled.pass.is_compute()) return numbers_in(calls.dispatch(0).fed);

    const bool is_classic = reads_fixed_function_state(*compiled.program);
    std::string text;
    std::size_t captured = 0;
    const auto note = [&](const UserDraw&, const gl::Draw& draw, const UserInputs&, const BuiltInUniforms&) {
        for (const gl::Bindings* bindings : draw.bindings) text += numbers_in(*bindings);
        if (is_classic) {
            text += hash_of(std::array{draw.fixed_function->model_view, draw.fixed_function->projection});
            for (const auto& light : draw.fixed_function->lights) text += hash_of(std::array{light.position});
        }
        text = content_hash(text);
        const gl::Geometry& geometry = *draw.geometry;
        if (draw.program.output_vertices == 0 && geometry.primitive <= gl::Primitive::triangles)
            captured +=
                std::size_t(geometry.count - geometry.count % gl::vertices_in(geometry.primitive)) * geometry.instances;
    };
    for_each_slice(compiled.layout, [&](const gl::Target& target) { calls.for_each_draw(target, 0, nullptr, note); });
    calls.check_capture(captured / compiled.layout.levels.size());
    return text;
}

// The materials follow from the scene, so only the view and the sample's lights count.
std::string fed_to_materials(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    std::string text = compiled.layout.has_color() ? std::to_string(frame.sample.index) : "";
    for_each_slice(compiled.layout, [&](const gl::Target& target) {
        const ViewSettings view = pass_view(compiled, frame, state.plan.size, target, 0);
        text += hash_of(std::array{view.viewpoint.to_world, projection_of(view)});
    });
    return text;
}

// A hash of the numbers that a step gets.
std::string fed_to(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    if (compiled.is_built_in_frame) return {};
    return (compiled.program ? fed_to_program : fed_to_materials)(state, compiled, frame.seen_by(compiled.pass));
}

// A hash of the textures that it gets from outside the pipeline.
std::string textures_given_to(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    std::string text;
    for (const auto& [key, texture] : compiled.settings_in(*frame.snapshot->scene).inputs.textures)
        text += texture ? texture->digest : "";
    for (const std::string& name : compiled.access.inputs) {
        if (state.plan.pipeline.targets.contains(name.substr(1))) continue;
        // The built-in frame follows from the scene and its camera.
        if (name == "@render" && frame.effect_view == nullptr) {
            text += hash_of(std::array{frame.aim(frame.camera).to_world});
            continue;
        }
        const auto& all = state.outside.textures.contains(name) ? state.outside.textures : state.images;
        const auto found = all.find(name);
        for (int layer = 0; found != all.end() && found->second && layer < found->second.spec().layers; ++layer)
            text += hash_of(found->second.read_upright(0, layer).pixels());
    }
    return text;
}

bool meet(const std::set<std::string>& a, const std::set<std::string>& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

}  // namespace

void check_passes(const PipelineState& state, const PipelineFrame& frame) {
    for (const CompiledPass& compiled : state.plan.steps) {
        fed_to(state, compiled, frame);
        if (!compiled.program && !compiled.is_built_in_frame) check_materials(state, compiled, frame);
    }
}

std::string history_key(const PipelineState& state, const PipelineFrame& first_frame) {
    std::string text = hash_of(std::array{state.plan.size});
    for (std::size_t i = 0; const CompiledPass& compiled : state.plan.steps) {
        // The other steps are fed too, so that a mistake in them is found before a long simulation.
        const std::string fed = fed_to(state, compiled, first_frame);
        if (state.plan.history.in_first_frame[i++])
            text += fed + textures_given_to(state, compiled, first_frame.seen_by(compiled.pass));
    }
    return content_hash(text);
}

Variation find_variation(const PipelineState& state, const PipelineFrame& one, const PipelineFrame& other) {
    const std::vector<CompiledPass>& steps = state.plan.steps;
    Variation variation;
    // The image starts anew in each sample, and objects may change their shapes with time.
    for (const CompiledPass& step : steps) {
        const bool varies = step.layout.draws_image() || step.layout.depth == image_depth_target ||
                            (step.pass.draws == DrawKind::objects && one.time != other.time) ||
                            fed_to(state, step, one) != fed_to(state, step, other);
        variation.steps.push_back(varies && !step.pass.once);
        variation.has_feedback |= varies && step.pass.once && one.time != other.time && one.number() == 0;
    }

    // A step also runs again if it reads what varies, or if a step that does so needs its result, and that is lost.
    for (bool has_grown = true; has_grown;) {
        std::set<std::string> needed;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (meet(steps[i].access.writes, needed) || variation.steps[i])
                variation.written.insert(steps[i].access.writes.begin(), steps[i].access.writes.end());
            if (variation.steps[i]) needed.insert(steps[i].access.reads.begin(), steps[i].access.reads.end());
        }
        has_grown = false;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const PassAccess& access = steps[i].access;
            if (variation.steps[i] || steps[i].pass.once) continue;
            variation.steps[i] = meet(access.reads, variation.written) || meet(access.writes, variation.written);
            has_grown = has_grown || variation.steps[i];
        }
    }
    variation.has_feedback |= meet(variation.written, state.plan.history.carried);
    return variation;
}

}  // namespace tintype
