#include "render/pipeline/pass_calls.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "render/pipeline/pass_view.hpp"
#include "render/user_shaders/mesh_draw.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

PassCalls::PassCalls(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
                     const gl::Bindings& given)
    : state_(state), compiled_(compiled), pass_(compiled.settings_in(*frame.snapshot->scene)), frame_(frame),
      given_(given), resources_(state.shader_resources(frame)),
      inputs_(pass_.inputs, compiled.program->interface(), pass_.inputs.color_space, resources_) {
    inputs_.images = &state.images;
    inputs_.image_size = state.plan.size;
}

void PassCalls::for_each_draw(const gl::Target& target, int repeat, gl::Capture* capture, const Visit& visit) const {
    UserProgram& program = *compiled_.program;
    const ViewSettings view = pass_view(compiled_, frame_, state_.plan.size, target, repeat);
    const UserDraw user(program, {}, target, view, compiled_.is_top_down());
    gl::Draw draw = draw_with_state(user.program(), target, pass_, compiled_.depth_state(pass_));
    draw.bindings = {&given_};
    draw.clip_distances = pass_.state.clip_distances.value_or(program.clip_distances());
    draw.rasterizes = program.has(glsl::Stage::fragment) || !compiled_.layout.depth.empty();
    draw.capture = capture;
    BuiltInUniforms built_ins = BuiltInUniforms::of(frame_.lit_snapshot(), view, frame_.time);
    user.orient(draw, built_ins);
    if (pass_.draws == DrawKind::objects) {
        for (const MeshInstance* instance : drawn_instances(pass_, *frame_.snapshot))
            UserMeshDraw(*instance, pass_, program, inputs_, resources_)
                .for_each_call(draw, built_ins, [&](const auto&... call) { visit(user, call...); });
        return;
    }

    const gl::Geometry geometry = pass_.draws == DrawKind::screen
                                      ? screen_geometry(pass_, program, resources_)
                                      : vertex_geometry(pass_.vertices, pass_, program, resources_);
    gl::Bindings of_default_vertex_shader;
    of_default_vertex_shader.set("tintype_model", glm::dmat4(1))
        .set("tintype_model_view_projection", user.whole_to_tile());
    draw.bindings.push_back(&of_default_vertex_shader);
    const gl::Bindings fed = inputs_.feed(draw.program, built_ins, draw.bindings);
    gl::FixedFunction classic;
    if (pass_.draws == DrawKind::vertices) classic = {.model_view = built_ins.view, .projection = built_ins.projection};
    draw.bindings.push_back(&fed);
    draw.geometry = &geometry;
    draw.fixed_function = &classic;
    visit(user, draw, inputs_, built_ins);
}

PassCalls::Dispatch PassCalls::dispatch(int repeat) const {
    const gl::Program& program = compiled_.program->finished();
    glm::ivec3 extent = pass_.invocations.value_or(glm::ivec3(0));
    for (const auto& [key, binding] : pass_.images) {
        const glm::ivec3 size =
            state_.outputs.textures.at(binding.target.reference()).spec().size_at(binding.level.value_or(0));
        if (!pass_.invocations) extent = glm::max(extent, {size.x, size.y, binding.layer ? 1 : size.z});
    }
    const glm::ivec3 groups = pass_.dispatch.value_or((extent - 1) / program.work_group + 1);
    if (std::max({groups.x, groups.y, groups.z}) > limits::work_groups)
        pass_.location().fail(fmt::format("it needs more than {} work groups", limits::work_groups),
                              "raise local_size_x");
    const gl::Target covered{.size_if_empty = extent.x > 0 ? glm::ivec2(extent) : state_.plan.size};
    const BuiltInUniforms built_ins = BuiltInUniforms::of(
        frame_.lit_snapshot(), pass_view(compiled_, frame_, state_.plan.size, covered, repeat), frame_.time);
    return {groups, built_ins, inputs_.feed(program, built_ins, {&given_})};
}

void PassCalls::check_capture(std::size_t vertices) const {
    for (const auto& [buffer, stride] : compiled_.capture.destinations) {
        const std::size_t bytes = state_.outputs.buffer(buffer.reference(), buffer.location).buffer.bytes();
        if (vertices * stride > bytes)
            buffer.location.fail(fmt::format("the buffer {} is too short: it has {} bytes, and the draw captures {}",
                                             in_quotes(buffer.name), bytes, vertices * stride));
    }
}

}  // namespace tintype
