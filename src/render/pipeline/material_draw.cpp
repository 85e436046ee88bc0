#include "render/pipeline/material_draw.hpp"

namespace tintype {
namespace {

const gl::Program& composite_program(RenderContext& gpu, const ShaderOptions& options) {
    return gpu.program({{gl::Stage::vertex, "fullscreen.vert"}, {gl::Stage::fragment, "outputs/composite.frag"}},
                       {&options});
}

// The frame starts with the pass's depth, so that translucent surfaces are hidden by what earlier passes drew.
gl::Texture starting_depth(RenderContext& gpu, const MaterialDraw& draw, glm::ivec2 corner, bool is_shared) {
    const gl::Target start{.depth = gpu.scratch({.size = draw.view.size, .format = gl::Format::depth32f})};
    gpu.device().clear(start, {.depth = 1});
    if (!is_shared) return start.depth;
    ShaderOptions options;
    options.define("DEPTH_ONLY").set("u_depth", draw.target.depth, nearest_clamp).set("u_shift", corner);
    gpu.device().draw({.program = composite_program(gpu, options),
                       .target = start,
                       .bindings = {&options.bindings},
                       .depth = {.write = true}});
    return start.depth;
}

}  // namespace

gl::Draw draw_with_state(const gl::Program& program, const gl::Target& target, const UserPass& pass,
                         const gl::Depth& depth) {
    const PassState& state = pass.state;
    gl::Draw draw{.program = program,
                  .target = target,
                  .depth = depth,
                  .stencil = state.stencil,
                  .cull = state.cull.value_or(gl::Cull::none),
                  .clockwise = state.clockwise,
                  .blend = state.blend.empty() ? gl::Blend::none : state.blend[0],
                  .color_mask = state.color_mask,
                  .blend_color = state.blend_color,
                  .alpha_to_coverage = state.alpha_to_coverage};
    if (state.blend.size() > 1) draw.blend_of_outputs = state.blend;
    if (state.wireframe) draw.wireframe_width = float(state.line_width.value_or(1));
    if (const auto& box = pass.viewport) draw.viewport = Rect{box->x, box->y, box->z, box->w};
    return draw;
}

void draw_built_in_materials(PipelineHost& host, const PipelineFrame& frame, const PassOutputs& outputs,
                             const std::vector<const MeshInstance*>& instances, const MaterialDraw& draw) {
    const PassState& state = draw.pass.state;
    const bool has_color = !draw.target.colors.empty() && draw.target.colors[0];
    if (state.wireframe || state.clockwise || state.line_width || state.clip_distances || draw.depth.clamp)
        throw bad_input(state.location.error(
            R"(built-in materials take no "wireframe", "clockwise", "line_width", "clip_distances" or depth "clamp")"));
    if (has_color && gl::traits_of(draw.target.colors[0].spec().format).is_integer())
        throw bad_input(
            draw.pass.location().error("built-in materials write floats, which do not fit a target of integers"));

    RenderContext& gpu = host.resources.gpu;
    SceneSnapshot part{frame.snapshot->scene, frame.time, {}, frame.snapshot->lights, {}, frame.snapshot->bounds};
    for (const MeshInstance* instance : instances) part.instances.push_back(*instance);
    const glm::ivec2 corner(draw.pass.viewport.value_or(glm::ivec4(0)));
    const bool shares_depth = draw.target.depth && draw.target.depth.spec().layout == gl::TextureType::texture_2d &&
                              draw.target.level == 0 &&
                              (draw.depth.test == gl::Compare::less || draw.depth.test == gl::Compare::less_equal);
    const gl::Texture before = starting_depth(gpu, draw, corner, shares_depth);
    const gl::Target drawn = host.draw_materials(
        part, draw.view, {before.clone(), has_color, draw.has_sky, state.cull, draw.depth.offset}, outputs);

    ShaderOptions options;
    options.define_if(draw.to_display, "TO_DISPLAY")
        .set("u_image", drawn.colors[0], nearest_clamp)
        .set("u_depth", drawn.depth, nearest_clamp)
        .set("u_depth_before", before, nearest_clamp)
        .set("u_shift", -corner);
    gl::Target first = draw.target;
    first.colors.resize(std::min<std::size_t>(first.colors.size(), 1));
    gl::Draw composite =
        draw_with_state(composite_program(gpu, options), first, draw.pass,
                        {.test = shares_depth ? gl::Compare::always : draw.depth.test, .write = draw.depth.write});
    composite.bindings = {&options.bindings};
    composite.cull = gl::Cull::none;
    if (state.blend.empty()) composite.blend = gl::Blend::over;
    gpu.device().draw(composite);
}

}  // namespace tintype
